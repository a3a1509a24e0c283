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

# Part of the name of any tool of ours, whichever key the server has.
SERVER_NAMES = "supermemory|cuecard"


class Launch(Record):
    hooks: Commands
    server: Json  # The command and arguments of the MCP server.
    plugin_files: dict[str, bytes]  # Skills, commands, rules, agents and manifests, by path.


class AddHooks(Record):
    path: str
    config: Json


class AddServer(Record):
    path: str
    entry: Json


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
