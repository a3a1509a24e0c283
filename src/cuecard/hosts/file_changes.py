"""What a host's wiring is given, and the changes that it asks `install` to make."""

from __future__ import annotations

import os
import sys

from cuecard.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    from cuecard.base.jsontext import Json
    from cuecard.model.events import Moment

    FileChange = Union["AddHooks", "AddServer", "OwnFile"]

# Part of the name of any tool of ours, whichever key the server has.
SERVER_NAMES = "supermemory|cuecard"


GUARDED_TOOLS = "Bash|Edit|Write"


class Launch(Record):
    hook_command: str
    server: Json  # The command and arguments of the MCP server.
    plugin_files: dict[str, bytes]  # Skills, commands, rules, agents and manifests, by path.

    @property
    def powershell_safe(self) -> str:
        """For a host that uses PowerShell on Windows, which takes a quoted path for a string."""
        return ("& " if sys.platform == "win32" else "") + self.hook_command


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


def never_failing(command: str) -> str:
    """For a host that blocks the prompt or the tool when a hook fails, as with Python gone."""
    return f"{command} ; exit 0"


def nested_hooks(
    events: dict[str, Moment], command: str, before: str, *, per_second: int = 1
) -> Json:
    """Return a hooks file in the format of Claude Code, Grok and Codex.

    `before` matches the tools that a hook is to run before; `per_second` is the timeouts' unit.
    """
    # Codex allows a session's end three seconds at most; a stop may upload, inline.
    timeouts = {"end": 3, "stop": 30}
    hooks = {}
    for name, moment in events.items():
        entry: Json = {}
        if moment == "approve":
            entry["matcher"] = before
        entry["hooks"] = [
            {
                "type": "command",
                "command": command,
                "timeout": timeouts.get(moment, 20) * per_second,
            }
        ]
        hooks[name] = [entry]
    return {"hooks": hooks}
