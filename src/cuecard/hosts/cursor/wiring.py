"""Where Cursor reads hooks, servers and plugins."""

from __future__ import annotations

import os

from cuecard.base import config_files, jsontext
from cuecard.hosts import file_changes, gates
from cuecard.hosts.cursor import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer, OwnFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_MANIFEST = ".cursor-plugin/plugin.json"
_PLUGIN_NAME = "cuecard-agent"


_TOOLS = gates.Tools(
    guarded="^(Shell|Write|StrReplace|ApplyPatch|Edit|Delete)$", asked=file_changes.SERVER_NAMES
)


def hooks_path() -> str:
    return HOST.folder("hooks.json")


def servers_path() -> str:
    return HOST.folder("mcp.json")


def hooks_file(command: str) -> Json:
    hooks = {}
    for name, moment in dialect.EVENTS.items():
        entry = {"command": command, "timeout": 30 if moment in ("stop", "end") else 20}
        if name == "preToolUse":
            entry["matcher"] = f"{_TOOLS.asked}|{_TOOLS.guarded}"
        hooks[name] = [entry]
    return {"version": 1, "hooks": hooks}


def changes(launch: Launch) -> list[FileChange]:
    server = {**launch.server, "env": {"CUECARD_WORKSPACE": "${workspaceFolder}"}}
    folder = HOST.folder("plugins", "local", _PLUGIN_NAME)
    hooks = gates.add(hooks_file(launch.powershell_safe), _TOOLS, "preToolUse")
    return [
        AddServer(path=servers_path(), entry=server),
        OwnFile(path=os.path.join(folder, *_MANIFEST.split("/")), content=_manifest(launch)),
        *file_changes.copies(launch.plugin_files, folder, "skills", "commands", "rules", "agents"),
        AddHooks(path=hooks_path(), config=hooks),
    ]


def _manifest(launch: Launch) -> bytes:
    manifest = jsontext.object_in(launch.plugin_files[_MANIFEST])
    manifest["name"] = _PLUGIN_NAME
    # Those are wired by absolute path, so this plugin brings neither.
    del manifest["hooks"], manifest["mcpServers"]
    return config_files.render(manifest).encode()
