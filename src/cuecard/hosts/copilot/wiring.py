"""Where Copilot reads hooks, servers and skills."""

from __future__ import annotations

from cuecard.hosts import file_changes, gates
from cuecard.hosts.copilot import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_TOOLS = gates.Tools(
    guarded=f"^({file_changes.GUARDED_TOOLS})$",
    asked=f".*({file_changes.SERVER_NAMES}).*",
    shell="^Bash$",
    files="^(Read|Edit|Write)$",
)


def hooks_path() -> str:
    return HOST.folder("hooks", "cuecard.json")


def servers_path() -> str:
    return HOST.folder("mcp-config.json")


def hooks_file(command: str) -> Json:
    before = f"{_TOOLS.guarded}|{_TOOLS.asked}"
    return file_changes.nested_hooks(dialect.EVENTS, file_changes.never_failing(command), before)


def changes(launch: Launch) -> list[FileChange]:
    return [
        AddServer(path=servers_path(), entry={**launch.server, "type": "local", "tools": ["*"]}),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills"),
        AddHooks(path=hooks_path(), config=gates.add(hooks_file(launch.powershell_safe), _TOOLS)),
    ]
