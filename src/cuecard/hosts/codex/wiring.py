"""Where Codex reads hooks, servers and skills."""

from __future__ import annotations

from cuecard.config import options
from cuecard.hosts import file_changes, hook_entries
from cuecard.hosts.codex import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_TOOLS = hook_entries.Tools(shell="Bash", edit="Edit|Write", read="Bash")  # It reads by commands.


def hooks_path() -> str:
    return HOST.folder("hooks.json")


def servers_path() -> str:
    return HOST.folder("config.toml")


def hooks_file(commands: hook_entries.Commands) -> Json:
    return hook_entries.nested(dialect.EVENTS, commands, _TOOLS)


def changes(launch: Launch) -> list[FileChange]:
    server = {**launch.server, "env_vars": options.server_variables()}
    return [
        AddServer(path=servers_path(), entry=server),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills"),
        AddHooks(path=hooks_path(), config=hooks_file(launch.hooks)),
    ]
