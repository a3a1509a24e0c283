"""What a host tells a hook, and what the hook answers."""

from __future__ import annotations

from cuecard.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.base.jsontext import Json
    from cuecard.model.runs import ToolRun

    # "approve" is before a tool, and "tool" after one.
    Moment = Literal[
        "start", "prompt", "approve", "tool", "subagent", "reply", "compact", "stop", "end"
    ]
    # Whether context printed for an event reaches the model.
    Route = Literal["yes", "maybe", "no"]
else:
    Moment = Route = str


class Event(Record):
    """A hook event, in no host's dialect."""

    host: str
    name: str  # What the host calls it.
    moment: Moment
    session: str
    workspace: str = ""
    transcript: str = ""
    turn: str = ""  # The host's id for the turn.
    text: str = ""  # The prompt, or the agent's last message.
    tool: str = ""
    tool_input: Json = {}
    run: ToolRun | None = None
    source: str = ""  # Why a chat starts: startup, resume, clear or compact.
    version: str = ""
    endpoint: str = ""  # Its provider's URL, where the host's settings choose one.
    email: str = ""
    completed: bool = True
    follow_up: bool = False  # Another hook sent the agent back to work.
    agent: str = ""  # The subagent that it comes from, or is about to start.


class Reply(Record):
    """A hook's answer, in no host's dialect."""

    context: str = ""  # For the model.
    notice: str = ""  # For the user.
    decision: Literal["", "allow", "deny"] = ""
    reason: str = ""
