"""Grok's hook events and replies."""

from __future__ import annotations

from cuecard.base.jsontext import as_dict, as_str, first_str
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.grok import HOST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Route
    from cuecard.model import Event, Moment, Reply, ToolRun


EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "PostCompact": "compact",
    "Stop": "stop",
    "SessionEnd": "end",
}


def parse(payload: Json) -> Event | None:
    event = nested.parse(HOST.name, EVENTS, payload)
    if not event or (event.moment == "stop" and payload.get("reason") == "shutdown"):
        return None
    event.workspace = first_str(payload, "workspaceRoot") or event.workspace
    if event.run and event.moment == "tool":
        set_outcome(event.run, as_dict(payload.get("tool_response")))
    return event


def set_outcome(run: ToolRun, output: Json) -> None:
    """Read a tool's raw output. Grok calls a failed command or edit "completed" too."""
    if output.get("type") == "BackgroundTaskStarted":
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
    return "yes" if event.moment == "tool" else "no"


def render(event: Event, reply: Reply) -> Json | None:
    return nested.render(event, additionalContext=reply.context)


def marks(session: str, workspace: str) -> Json:
    return {"hookEventName": "trial"}
