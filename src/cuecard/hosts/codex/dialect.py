"""Codex's hook events and replies. A payload never says whether a command failed."""

from __future__ import annotations

import os

from cuecard.base import files, jsontext
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.codex import HOST
from cuecard.model.events import Event, Moment, Reply, Route

EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "SubagentStart": "subagent",
    "Stop": "stop",
    "SessionEnd": "end",
}


_TAIL_BYTES = 1 << 19


def parse(payload: Json) -> Event | None:
    event = nested.parse(HOST.name, EVENTS, payload)
    if event and event.run and event.moment == "tool" and event.run.kind == "shell":
        code = _exit_code(event.transcript, event.run.id)
        tool_calls.finish(event.run, code, first_str(payload, "tool_response"))
    return event


def _exit_code(transcript: str, call: str) -> object:
    """The transcript has the command's row by now, at or near its end."""
    if not (call and os.path.isfile(transcript)):
        return None
    with open(transcript, "rb") as file:
        file.seek(max(0, files.size(transcript) - _TAIL_BYTES))
        tail = file.read()
    for row in reversed(tail.split(b"\n")):
        if b'"CommandExecution"' in row[:1000] and f'"{call}"'.encode() in row[:1000]:
            return as_dict(as_dict(jsontext.object_in(row).get("payload")).get("item")).get(
                "exit_code"
            )
    return None


def carries(event: Event) -> Route:
    return "yes"


def render(event: Event, reply: Reply) -> Json | None:
    # An "allow", or any key that Codex does not know, makes it drop the whole reply.
    return nested.with_notice(nested.render_whole(event, reply, may_allow=False), reply)


def marks(session: str, workspace: str) -> Json:
    return {"turn_id": "1"}
