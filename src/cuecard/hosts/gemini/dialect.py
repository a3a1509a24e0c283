"""Gemini's hook events and replies."""

from __future__ import annotations

from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.gemini import HOST
from cuecard.model.events import Event, Moment, Reply, Route
from cuecard.model.runs import ToolRun

EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "approve",
    "AfterTool": "tool",
    "PreCompress": "compact",
    "AfterAgent": "stop",
    "SessionEnd": "end",
}
STARTS_SUBAGENT = "invoke_agent"
_UNFINISHED = ("Command was ", "Command is running in background", "Command moved to background")
_FILES_START = "\n--- Content from referenced files ---"
_STEERING_START = "User steering update:\n<user_input>"


def unwrapped(prompt: str) -> str:
    """Return a prompt without the files that `@` names, or the host's words round a hint."""
    if prompt.startswith(_STEERING_START):
        return prompt.removeprefix(_STEERING_START).rpartition("</user_input>")[0]
    return prompt.partition(_FILES_START)[0]


def parse(payload: Json) -> Event | None:
    event = nested.parse(HOST.name, EVENTS, payload)
    # An "auto" comes before every request, whether or not anything is compacted.
    if not event or payload.get("trigger") == "auto":
        return None
    if event.moment == "start":
        event.transcript = ""  # On resume it may name a file that is never kept.
    if event.moment == "prompt":
        event.text = unwrapped(event.text)
    if event.moment == "stop":
        event.text = first_str(payload, "prompt_response").removeprefix("[no response text]")
    # A subagent has no start event, but its task can be added to.
    if event.moment == "approve" and event.tool == STARTS_SUBAGENT:
        from cuecard.hosts.gemini import subagents

        if subagents.may_be_remote(first_str(event.tool_input, "agent_name"), event.workspace):
            return None  # The user's rules are not for another party's server.
        event.moment = "subagent"
        event.agent = first_str(payload, "timestamp") or "subagent"  # A call has no id.
    if event.run and event.moment == "tool":
        response = as_dict(payload.get("tool_response"))
        if error := as_dict(response.get("error")):
            tool_calls.fail(event.run, first_str(error, "message"))
            event.completed = False
        else:
            set_outcome(event.run, first_str(response, "llmContent"))
    return event


def set_outcome(run: ToolRun, output: str) -> None:
    """A command's exit code is a line near the end of its result, unless it is 0."""
    is_unfinished = any(mark in output[:100] for mark in _UNFINISHED) or _was_killed(output)
    run.outcome = "unknown" if is_unfinished else "ok"
    _, is_shells, body = output.partition("Output: ")
    printed, has_code, ending = body.rpartition("\nExit Code: ")
    if is_shells and has_code:
        tool_calls.finish(run, ending.partition("\n")[0], printed)


def _was_killed(output: str) -> bool:
    _, has_signal, signal = output.rpartition("\nSignal: ")
    return bool(has_signal) and not signal.startswith("(none)")


def carries(event: Event) -> Route:
    if event.moment == "start" and event.source == "clear":
        return "no"  # `/clear` runs the hook, and drops its context.
    has_route = event.moment in ("start", "prompt", "tool", "subagent")
    # Context is lost when the tool itself errs.
    return "yes" if has_route and event.completed else "no"


def render(event: Event, reply: Reply) -> Json | None:
    if reply.decision == "deny":
        return {"decision": "deny", "reason": reply.reason}
    if event.moment == "subagent" and reply.context:
        return nested.render(event, tool_input=nested.with_context_in_task(event, reply))
    return nested.with_notice(nested.render(event, additionalContext=reply.context), reply)


def marks(session: str, workspace: str) -> Json:
    return {}
