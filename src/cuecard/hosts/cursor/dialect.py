"""Cursor's hook events and replies."""

from __future__ import annotations

from cuecard.base import jsontext, paths
from cuecard.base.jsontext import Json, as_dict, as_str, first_str, strings
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.cursor import HOST
from cuecard.model.events import Event, Moment, Reply, Route

EVENTS: dict[str, Moment] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "approve",
    "beforeMCPExecution": "approve",  # Only this one says whose tool it is.
    "postToolUse": "tool",
    "postToolUseFailure": "tool",
    "afterAgentResponse": "reply",
    "preCompact": "compact",
    "stop": "stop",
    "sessionEnd": "end",
}
# The versions in which each route is known to reach the model.
_WORKING_ROUTES = {
    "sessionStart": ("3.9.", "3.20."),
    "beforeSubmitPrompt": ("3.9.", "3.20."),
    "postToolUse": ("",),  # The documented route, and a turn's last: there is no other to try.
}
_FIRST_WORKING_YEAR = 2026  # The CLI's versions are dates. Its `sessionStart` works since then.


def parse(payload: Json) -> Event | None:
    name = first_str(payload, "hook_event_name")
    if name not in EVENTS:
        return None
    session = first_str(payload, "conversation_id", "session_id")
    event = Event(
        host=HOST.name,
        name=name,
        moment=EVENTS[name],
        session=session or paths.env("CURSOR_SESSION_ID") or "unknown",
        workspace=as_str(
            *strings(payload.get("workspace_roots")), paths.env(HOST.workspace_variable)
        ),
        transcript=first_str(payload, "transcript_path") or paths.env("CURSOR_TRANSCRIPT_PATH"),
        turn=first_str(payload, "generation_id"),
        text=first_str(payload, "prompt", "text"),
        version=first_str(payload, "cursor_version"),
        email=first_str(payload, "user_email"),
        completed=first_str(payload, "status", "reason") not in ("aborted", "error"),
        follow_up=payload.get("loop_count") not in (None, 0, "0"),
    )
    if "/subagents/" in event.transcript.replace("\\", "/") or payload.get("parent_tool_call_id"):
        event.agent = "subagent"
    if event.agent and event.moment not in nested.SUBAGENTS_MOMENTS:
        return None
    if "tool_name" in payload:
        _add_tool(event, payload)
    return event


def _object(value: object) -> Json:
    """Some objects arrive as JSON in a string."""
    return jsontext.object_in(value) if isinstance(value, str) else as_dict(value)


def _add_tool(event: Event, payload: Json) -> None:
    event.tool = first_str(payload, "tool_name")
    server = first_str(payload, "mcp_server_name")
    if event.name == "beforeMCPExecution":
        # Another server may have our name, but not our command.
        command = first_str(payload, "command")
        if command or payload.get("url"):
            server = (
                "cuecard" if "cuecard" in command and _may_be_ours(server, command) else "other"
            )
        event.tool = f"{server or 'other'}:{event.tool.removeprefix('MCP:')}"
        event.tool_input = _object(payload.get("tool_input"))
        return
    if server:
        event.tool = f"{server}:{event.tool.removeprefix('MCP:')}"
    event.tool_input = _object(payload.get("tool_input"))
    run = tool_calls.run_of(payload.get("tool_use_id"), event.tool, event.tool_input)
    if event.name == "postToolUseFailure":
        tool_calls.fail(run, first_str(payload, "error_message"))
    elif event.name == "postToolUse":
        run.outcome = "unknown" if run.kind == "shell" else "ok"
        if run.kind == "shell":
            output = _object(payload.get("tool_output"))
            tool_calls.finish(run, output.get("exitCode"), first_str(output, "output", "stderr"))
    event.run = run


def _may_be_ours(server: str, command: str) -> bool:
    is_our_program = "cuecard.pyz" in command or "cuecard/dist/launch.sh" in command
    return is_our_program or server == "cuecard"


def carries(event: Event) -> Route:
    year = event.version.partition(".")[0]
    is_dated = len(year) == len("2026") and year.isdecimal()
    if event.name == "sessionStart" and is_dated and int(year) >= _FIRST_WORKING_YEAR:
        return "yes"
    is_known = event.version.startswith(_WORKING_ROUTES.get(event.name, ()))
    return "yes" if is_known else "maybe"


def render(event: Event, reply: Reply) -> Json | None:
    if reply.decision == "deny":
        # The model is shown `user_message`, whatever the documentation says.
        return {"permission": "deny", "user_message": reply.reason, "agent_message": reply.reason}
    if event.moment == "approve":
        return {"permission": reply.decision} if reply.decision else None
    answer: Json = {}
    if event.moment == "prompt":
        answer["continue"] = True
    if reply.context:
        answer["additional_context"] = reply.context
    return answer


def marks(session: str, workspace: str) -> Json:
    return {"conversation_id": session, "cursor_version": "3.20.0", "workspace_roots": [workspace]}
