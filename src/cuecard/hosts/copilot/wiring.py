"""Where Copilot reads hooks, servers and skills."""

from __future__ import annotations

from cuecard.hosts import file_changes, hook_entries
from cuecard.hosts.copilot import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_TOOLS = hook_entries.Tools(
    shell="^Bash$", edit="^(Edit|Write)$", read="^Read$", asked=f".*{file_changes.SERVER}.*"
)


def hooks_path() -> str:
    return HOST.folder("hooks", "cuecard.json")


def servers_path() -> str:
    return HOST.folder("mcp-config.json")


def hooks_file(commands: hook_entries.Commands) -> Json:
    return hook_entries.nested(dialect.EVENTS, commands.never_failing(), _TOOLS)


def changes(launch: Launch) -> list[FileChange]:
    return [
        AddServer(path=servers_path(), entry={**launch.server, "type": "local", "tools": ["*"]}),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills"),
        AddHooks(path=hooks_path(), config=hooks_file(launch.hooks)),
    ]
