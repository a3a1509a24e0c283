"""Our plugin for OpenCode: the shim, and beside it the hooks and the server that it runs."""

from __future__ import annotations

from cuecard.base import files
from cuecard.hosts import file_changes, hook_entries
from cuecard.hosts.file_changes import AddHooks, AddServer, OwnFile
from cuecard.hosts.opencode import HOST, dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch

_TOOLS = hook_entries.Tools(shell="^bash$", edit="^(edit|write|apply_patch)$", read="^read$")


def hooks_path() -> str:
    return HOST.folder("plugins", "cuecard.json")


def servers_path() -> str:
    return hooks_path()


def shim() -> str:
    return files.packaged("hosts", "opencode", "shim.js")


def hooks_file(commands: hook_entries.Commands) -> Json:
    return hook_entries.nested(dialect.EVENTS, commands, _TOOLS)


def changes(launch: Launch) -> list[FileChange]:
    return [
        AddServer(path=servers_path(), entry=launch.server),
        OwnFile(path=HOST.folder("plugins", "cuecard.js"), content=shim().encode()),
        *file_changes.copies(launch.plugin_files, HOST.folder(), "skills"),
        AddHooks(path=hooks_path(), config=hooks_file(launch.hooks)),
    ]
