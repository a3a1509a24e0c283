"""What a host's wiring is given, and the changes that it asks `install` to make."""

from __future__ import annotations

import os

from cuecard.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    from cuecard.base.jsontext import Json
    from cuecard.hosts.hook_entries import Commands

    FileChange = Union["AddHooks", "AddServer", "OwnFile"]

SERVER = "cuecard"  # The MCP server's name. Hosts put it in the name of each of its tools.


class Launch(Record):
    hooks: Commands
    server: Json  # The command and arguments of the MCP server.
    plugin_files: dict[str, bytes]  # Skills, commands, rules, agents and manifests, by path.


class AddHooks(Record):
    path: str
    config: Json


class ToolRules(Record):
    """The lists, in a JSON file, where the user allows or denies a server or its tools."""

    path: str
    lists: str  # The keys that lead to them, joined by dots. `*` is any key.
    form: str  # All that comes before a tool's name in a rule, with `{}` for the server's.


class AddServer(Record):
    path: str
    entry: Json
    rules: list[ToolRules] = []  # They follow the server if it had another name.


class OwnFile(Record):
    path: str
    content: bytes


def copies(plugin_files: dict[str, bytes], folder: str, *kinds: str) -> list[FileChange]:
    """Copy the plugin's files of these kinds, such as `skills`, into a folder."""
    found: list[FileChange] = []
    for name, content in plugin_files.items():
        parts = name.split("/")
        if parts[0] in kinds:
            found.append(OwnFile(path=os.path.join(folder, *parts), content=content))
    return found
