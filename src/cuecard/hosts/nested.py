"""Claude Code's form of hook payloads and replies, on which every host's dialect draws."""

from __future__ import annotations

from cuecard.base.jsontext import Json, as_dict, as_str, first_str
from cuecard.hosts import tool_calls
from cuecard.model.events import Event, Moment, Reply

# A subagent's prompt is not the user's, and its work is told in its parent's chat.
SUBAGENTS_MOMENTS = ("subagent", "approve", "tool")


def parse(host: str, events: dict[str, Moment], payload: Json) -> Event | None:
    name = as_str(payload.get("hook_event_name"))
    moment = events.get(name)
    agent = first_str(payload, "agent_id", "subagentType")
    if not moment or (agent and moment not in SUBAGENTS_MOMENTS):
        return None
    event = Event(
        host=host,
        name=name,
        moment=moment,
        session=first_str(payload, "session_id", "sessionId") or "unknown",
        workspace=first_str(payload, "cwd"),
        transcript=first_str(payload, "transcript_path", "transcriptPath"),
        turn=first_str(payload, "prompt_id", "promptId", "turn_id"),
        text=first_str(payload, "prompt", "last_assistant_message", "lastAssistantMessage"),
        tool=first_str(payload, "tool_name"),
        tool_input=as_dict(payload.get("tool_input")),
        source=first_str(payload, "source"),
        agent=agent or ("subagent" if moment == "subagent" else ""),
        follow_up=bool(payload.get("stop_hook_active") or payload.get("stopHookActive")),
    )
    if event.tool:
        event.run = tool_calls.run_of(payload.get("tool_use_id"), event.tool, event.tool_input)
    return event


def render_whole(event: Event, reply: Reply, *, may_allow: bool) -> Json | None:
    decision = reply.decision if may_allow or reply.decision == "deny" else ""
    return render(
        event,
        additionalContext=reply.context,
        permissionDecision=decision,
        permissionDecisionReason=reply.reason,
    )


def with_notice(answer: Json | None, reply: Reply) -> Json | None:
    """Add the field that is shown to the user, and kept from the model."""
    return {**(answer or {}), "systemMessage": reply.notice} if reply.notice else answer


def with_context_in_task(event: Event, reply: Reply) -> Json:
    """Return all the arguments of a call that starts a subagent, with more in its task."""
    task = first_str(event.tool_input, "prompt")
    return {**event.tool_input, "prompt": f"{task}\n\n{reply.context}"}


def render(event: Event, **fields: object) -> Json | None:
    """Wrap the fields that have something in them."""
    given = {key: value for key, value in fields.items() if value}
    if not given:
        return None
    return {"hookSpecificOutput": {"hookEventName": event.name, **given}}
