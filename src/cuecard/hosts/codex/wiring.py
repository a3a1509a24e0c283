"""Where Codex reads hooks, servers and skills."""

from __future__ import annotations

from cuecard.config import options
from cuecard.hosts import file_changes, gates
from cuecard.hosts.codex import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_TOOLS = gates.Tools(
    guarded=file_changes.GUARDED_TOOLS, shell="Bash", files="Edit|Write", can_be_async=True
)


def hooks_path() -> str:
    return HOST.folder("hooks.json")


def servers_path() -> str:
    return HOST.folder("config.toml")


def hooks_file(command: str) -> Json:
    return file_changes.nested_hooks(dialect.EVENTS, command, _TOOLS.guarded)


def changes(launch: Launch) -> list[FileChange]:
    server = {**launch.server, "env_vars": options.server_variables()}
    return [
        AddServer(path=servers_path(), entry=server),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills"),
        AddHooks(path=hooks_path(), config=gates.add(hooks_file(launch.powershell_safe), _TOOLS)),
    ]
