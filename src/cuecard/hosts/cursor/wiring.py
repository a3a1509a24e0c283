"""Where Cursor reads hooks, servers and plugins."""

from __future__ import annotations

import os

from cuecard.base import config_files, jsontext
from cuecard.hosts import file_changes, hook_entries
from cuecard.hosts.cursor import HOST, dialect
from cuecard.hosts.file_changes import AddHooks, AddServer, OwnFile, ToolRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.file_changes import FileChange, Launch


_MANIFEST = ".cursor-plugin/plugin.json"
_PLUGIN_NAME = "cuecard-agent"


_TOOLS = hook_entries.Tools(
    shell="^Shell$",
    edit="^(Write|StrReplace|ApplyPatch|Edit|Delete)$",
    asked=file_changes.SERVER,
)


def hooks_path() -> str:
    return HOST.folder("hooks.json")


def servers_path() -> str:
    return HOST.folder("mcp.json")


def hooks_file(commands: hook_entries.Commands) -> Json:
    hooks = {}
    for name, moment in dialect.EVENTS.items():
        timeout = 30 if moment in ("stop", "end") else 20
        entries = hook_entries.of_event(name, moment, commands, _TOOLS)
        hooks[name] = [_flat(entry, timeout) for entry in entries]
    return {"version": 1, "hooks": hooks}


def _flat(entry: hook_entries.Entry, timeout: int) -> Json:
    matcher = {"matcher": entry.matcher} if entry.matcher else {}
    return {"command": entry.command, "timeout": timeout, **matcher}


def changes(launch: Launch) -> list[FileChange]:
    server = {**launch.server, "env": {"CUECARD_WORKSPACE": "${workspaceFolder}"}}
    folder = HOST.folder("plugins", "local", _PLUGIN_NAME)
    rules = ToolRules(path=HOST.folder("cli-config.json"), lists="permissions.*", form="Mcp({}:")
    return [
        AddServer(path=servers_path(), entry=server, rules=[rules]),
        OwnFile(path=os.path.join(folder, *_MANIFEST.split("/")), content=_manifest(launch)),
        *file_changes.copies(launch.plugin_files, folder, "skills", "commands", "rules", "agents"),
        AddHooks(path=hooks_path(), config=hooks_file(launch.hooks)),
    ]


def _manifest(launch: Launch) -> bytes:
    manifest = jsontext.object_in(launch.plugin_files[_MANIFEST])
    manifest["name"] = _PLUGIN_NAME
    # Those are wired by absolute path, so this plugin brings neither.
    del manifest["hooks"], manifest["mcpServers"]
    return config_files.render(manifest).encode()
