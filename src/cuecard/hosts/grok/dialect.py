"""Grok's hook events and replies."""

from __future__ import annotations

from cuecard.base.jsontext import Json, as_dict, as_str, first_str
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.grok import HOST
from cuecard.model.events import Event, Moment, Reply, Route
from cuecard.model.runs import ToolRun

EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "PostCompact": "compact",
    "Stop": "stop",
    "SessionEnd": "end",
}


STARTS_SUBAGENT = "spawn_subagent"


def parse(payload: Json) -> Event | None:
    event = nested.parse(HOST.name, EVENTS, payload)
    if not event or (event.moment == "stop" and payload.get("reason") == "shutdown"):
        return None
    event.workspace = first_str(payload, "workspaceRoot") or event.workspace
    # Context for a subagent's start is not delivered, but its task can be added to.
    if event.moment == "approve" and event.tool == STARTS_SUBAGENT:
        event.moment = "subagent"
        event.agent = first_str(payload, "tool_use_id") or "subagent"
    if event.run and event.moment == "tool":
        set_outcome(event.run, as_dict(payload.get("tool_response")))
    return event


def set_outcome(run: ToolRun, output: Json) -> None:
    """Read a tool's raw output. Grok calls a failed command or edit "completed" too."""
    if output.get("type") == "BackgroundTaskStarted" or output.get("timed_out"):
        return
    if "exit_code" in output:
        printed = first_str(output, "output_for_prompt")
        if printed.startswith("exit: "):
            printed = printed.partition("\n")[2]
        tool_calls.finish(run, output["exit_code"], printed)
        return
    run.outcome = "ok"
    if output.get("type") == "SearchReplace" and "EditsApplied" not in output:
        # Its one other key names what went wrong.
        for cause, details in output.items():
            if cause != "type":
                tool_calls.fail(run, as_str(details, as_dict(details).get("message"), cause))


def carries(event: Event) -> Route:
    return "yes" if event.moment in ("tool", "subagent") else "no"


def render(event: Event, reply: Reply) -> Json | None:
    if event.moment == "subagent" and reply.context:
        return nested.render(event, updatedInput=nested.with_context_in_task(event, reply))
    return nested.with_notice(nested.render_whole(event, reply, may_allow=False), reply)


def marks(session: str, workspace: str) -> Json:
    return {"hookEventName": "trial"}
