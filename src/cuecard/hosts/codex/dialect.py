"""Codex's hook events and replies. A payload never says whether a command failed."""

from __future__ import annotations

from cuecard.hosts import nested
from cuecard.hosts.codex import HOST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Route
    from cuecard.model import Event, Moment, Reply


EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "Stop": "stop",
    "SessionEnd": "end",
}


def parse(payload: Json) -> Event | None:
    return nested.parse(HOST.name, EVENTS, payload)


def carries(event: Event) -> Route:
    return "yes"


def render(event: Event, reply: Reply) -> Json | None:
    # Any key that Codex does not know makes it drop the whole reply.
    return nested.render(event, additionalContext=reply.context)


def marks(session: str, workspace: str) -> Json:
    return {"turn_id": "1"}
