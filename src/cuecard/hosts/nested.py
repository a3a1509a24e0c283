"""The hook dialect that Claude Code, Grok and Codex have in common."""

from __future__ import annotations

from cuecard.core.jsontext import as_dict, as_str
from cuecard.hosts.base import TOOL_MATCHER, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Moment


def parse(host: str, events: dict[str, Moment], payload: Json) -> Event | None:
    name = as_str(payload.get("hook_event_name"))
    # A subagent shares its parent's session id, and would take the parent's context.
    if name not in events or (payload.get("agent_id") and events[name] != "approve"):
        return None
    session = as_str(payload.get("session_id"), payload.get("sessionId"), "unknown")
    event = Event(host, name, events[name], session)
    event.workspace = as_str(payload.get("cwd"))
    event.transcript = as_str(payload.get("transcript_path"), payload.get("transcriptPath"))
    event.turn = as_str(*map(payload.get, ("prompt_id", "promptId", "turn_id")))
    event.text = as_str(
        *map(payload.get, ("prompt", "last_assistant_message", "lastAssistantMessage"))
    )
    event.tool = as_str(payload.get("tool_name"))
    event.tool_input = as_dict(payload.get("tool_input"))
    event.source = as_str(payload.get("source"))
    event.follow_up = bool(payload.get("stop_hook_active") or payload.get("stopHookActive"))
    return event


def render(event: Event, context: str) -> Json | None:
    if not context:
        return None
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def hooks_file(events: dict[str, Moment], command: str) -> Json:
    def entry(moment: Moment) -> Json:
        # Codex allows a session's end three seconds at most; a stop may upload, inline.
        timeout = {"end": 3, "stop": 30}.get(moment, 20)
        matcher = {"matcher": f"mcp__.*({TOOL_MATCHER}).*"} if moment == "approve" else {}
        return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": timeout}]}

    return {"hooks": {name: [entry(moment)] for name, moment in events.items()}}
