"""Where Gemini reads hooks, servers and skills."""

from __future__ import annotations

from cuecard.hosts import file_changes, hook_entries
from cuecard.hosts.file_changes import AddHooks, AddServer, ToolRules
from cuecard.hosts.gemini import HOST, dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch

_TOOLS = hook_entries.Tools(
    shell="^run_shell_command$",
    edit="^(write_file|replace)$",
    read="^read_file$",
    asked=f"^{dialect.STARTS_SUBAGENT}$",
)
# Gemini keeps keys from a server, unless its entry names them.
_PASSED_ON = {"SUPERMEMORY_API_KEY": "${SUPERMEMORY_API_KEY:-}"}


def hooks_path() -> str:
    return HOST.folder("settings.json")


def servers_path() -> str:
    return hooks_path()


def hooks_file(commands: hook_entries.Commands) -> Json:
    config = hook_entries.nested(dialect.EVENTS, commands.never_failing(), _TOOLS, per_second=1000)
    config["hooks"]["PreCompress"][0]["matcher"] = "manual"
    for groups in config["hooks"].values():
        for group in groups:
            group["hooks"][0]["name"] = "cuecard"  # Or its status line shows the whole command.
    return config


def changes(launch: Launch) -> list[FileChange]:
    rules = [
        ToolRules(path=hooks_path(), lists="tools.*", form="mcp_{}_"),
        ToolRules(path=hooks_path(), lists="mcp.*", form="{}"),
    ]
    return [
        AddServer(path=servers_path(), entry={**launch.server, "env": _PASSED_ON}, rules=rules),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills"),
        AddHooks(path=hooks_path(), config=hooks_file(launch.hooks)),
    ]
