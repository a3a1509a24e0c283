"""Copilot's hook events and replies. Spelled in PascalCase, they get Claude Code's fields."""

from __future__ import annotations

from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.copilot import HOST
from cuecard.model.events import Event, Moment, Reply, Route
from cuecard.model.runs import ToolRun

EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "SubagentStart": "subagent",
    "PreCompact": "compact",
    "Stop": "stop",
    "SessionEnd": "end",
}
_LAST_LINES = ("<shellId: ", "<command ", "<exited ")


def parse(payload: Json) -> Event | None:
    if "agentName" in payload:  # Only this event comes without its name.
        payload = {"hook_event_name": "SubagentStart", **payload}
    event = nested.parse(HOST.name, EVENTS, payload)
    if event and event.run and event.name == "PostToolUseFailure":
        tool_calls.fail(event.run, first_str(payload, "error"))
    elif event and event.run and event.name == "PostToolUse":
        set_outcome(
            event.run, first_str(as_dict(payload.get("tool_result")), "text_result_for_llm")
        )
    return event


def set_outcome(run: ToolRun, output: str) -> None:
    """A command that failed is a success too, and says its exit code in a last line."""
    start = max(output.rfind(mark) for mark in _LAST_LINES)
    # One that is still running, or was stopped, has such a line without a code.
    if start >= 0:
        code = output[start:].partition(" exit code ")[2].partition(">")[0]
        tool_calls.finish(run, code, output[:start])
    else:
        run.outcome = "ok"


def carries(event: Event) -> Route:
    return "yes" if event.moment in ("start", "prompt", "tool", "subagent") else "no"


def render(event: Event, reply: Reply) -> Json | None:
    if reply.decision:
        return nested.render_whole(event, reply, may_allow=True)
    return {"additionalContext": reply.context} if reply.context else None


def marks(session: str, workspace: str) -> Json:
    return {"timestamp": "2026-01-01T00:00:00.000Z"}
