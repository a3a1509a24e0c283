"""What our shim sends from OpenCode, and reads back: Claude Code's dialect, with exit codes."""

from __future__ import annotations

from cuecard.base.jsontext import Json, first_str
from cuecard.hosts import nested, opencode, tool_calls
from cuecard.model.events import Event, Moment, Reply, Route

EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "SubagentStart": "subagent",
    "PostCompact": "compact",
    "Stop": "stop",
    "SessionEnd": "end",
}


def parse(payload: Json) -> Event | None:
    event = nested.parse(opencode.HOST.name, EVENTS, payload)
    if not event:
        return None
    event.transcript = opencode.source_of(opencode.database(), event.session)
    event.endpoint = first_str(payload, "endpoint")
    if event.run and event.moment == "tool":
        event.run.outcome = "unknown" if event.run.kind == "shell" else "ok"
        tool_calls.finish(event.run, payload.get("exit_code"), first_str(payload, "output"))
    return event


def carries(event: Event) -> Route:
    return "yes" if event.moment in ("start", "prompt", "tool", "subagent") else "no"


def render(event: Event, reply: Reply) -> Json | None:
    return nested.with_notice(nested.render_whole(event, reply, may_allow=False), reply)


def marks(session: str, workspace: str) -> Json:
    return {"opencode": True}
