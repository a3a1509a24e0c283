"""What every host module provides, and the records they share."""

from __future__ import annotations

from cuecard.core.jsontext import as_dict, as_str, dicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, Protocol

    from cuecard.core.jsontext import Json

    Moment = Literal["start", "prompt", "approve", "tool", "reply", "compact", "stop", "end"]
    # One thing that happened in a transcript: its kind and its text.
    Step = tuple[Literal["user", "reply", "ran", "file", "call", "error", "end", "helper"], str]

    class Host(Protocol):
        NAME: str
        LABEL: str
        PROGRAMS: tuple[str, ...]
        # The events to register, and what each means to us.
        EVENTS: dict[str, Moment]
        # A transcript line without any of these is skipped unparsed.
        ROW_MARKS: tuple[bytes, ...]
        TRANSCRIPTS: tuple[str, ...]
        # Variables for its run as our model.
        MODEL_ENV: dict[str, str]

        def folder(self, *parts: str) -> str:
            """Return a path in the host's own folder."""

        def owns(self, payload: Json) -> bool: ...

        def parse(self, payload: Json) -> Event | None: ...

        def carries(self, event: Event) -> Literal["yes", "maybe", "no"]:
            """Say whether context printed for this event reaches the model."""

        def render(self, event: Event, context: str, notice: str) -> Json | None: ...

        def approval(self) -> Json | None: ...

        def steps(self, row: Json) -> list[Step]: ...

        def facts(self, row: Json) -> Json:
            """Return what a row says of `at`, `key`, `branch`, `cwd` and `session`."""

        def locate(self, path: str) -> tuple[str, str]:
            """Return the chat id and workspace that a transcript's path gives away."""

        def hooks_file(self, command: str) -> Json: ...

        def wiring(self) -> tuple[str, str]:
            """Return the user-level files for hooks and for MCP servers."""

        def model_program(self) -> list[str]:
            """Return the start of the host's tool-less model command, if it has one here."""

        def model_call(self, folder: str, system: str, model: str, sandbox: str) -> list[str]:
            """Prepare an empty folder for a call, and return the rest of the command."""


TOOL_MATCHER = "supermemory|cuecard"
_FILE_KEYS = ("file_path", "path", "target_file", "notebook_path")
_EDITS = ("write", "edit", "replace", "delete", "patch")


class Event:
    """A hook event, in no host's dialect."""

    def __init__(self, host: str, name: str, moment: Moment, session: str) -> None:
        self.host = host
        self.name = name
        self.moment = moment
        self.session = session
        self.workspace = ""
        self.transcript = ""
        self.turn = ""
        self.text = ""
        self.tool = ""
        self.tool_input: Json = {}
        self.source = ""
        self.version = ""
        self.email = ""
        self.completed = True
        self.follow_up = False


def tool_steps(name: str, arguments: Json) -> list[Step]:
    """Trace a tool call: the command it ran, or the file it changed."""
    if isinstance(command := arguments.get("command"), str):
        return [("ran", command)]
    if any(word in name.lower() for word in _EDITS):
        return [("file", arguments[k]) for k in _FILE_KEYS if isinstance(arguments.get(k), str)]
    return [("call", "")]


def calls_in(content: object) -> list[Step]:
    """Trace the `tool_use` blocks of a message."""
    calls = (block for block in dicts(content) if block.get("type") == "tool_use")
    return [s for c in calls for s in tool_steps(as_str(c.get("name")), as_dict(c.get("input")))]


def has_failed(exit_code: object) -> bool:
    return exit_code not in (None, 0, "0", "")


def text_of(content: object) -> str:
    """Join the text of a message, be it a string or a list of blocks."""
    if isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else [content]
    return "\n".join(
        block["text"]
        for block in blocks
        if isinstance(block, dict)
        and block.get("type") in ("text", "Text")
        and isinstance(block.get("text"), str)
    )
