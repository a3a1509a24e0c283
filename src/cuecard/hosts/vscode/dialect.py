"""VS Code's hook events and replies."""

from __future__ import annotations

from cuecard.base.jsontext import Json, first_str
from cuecard.hosts import nested
from cuecard.hosts.vscode import HOST
from cuecard.model.events import Event, Moment, Reply, Route

EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "SubagentStart": "subagent",
    "PreCompact": "compact",
    "Stop": "stop",
}


def parse(payload: Json) -> Event | None:
    name = first_str(payload, "hook_event_name", "hookEventName")
    return nested.parse(HOST.name, EVENTS, {**payload, "hook_event_name": name})


def carries(event: Event) -> Route:
    if event.moment == "prompt":
        return "maybe"  # Its manual names no context for a prompt.
    return "yes" if event.moment in ("start", "tool", "subagent") else "no"


def render(event: Event, reply: Reply) -> Json | None:
    return nested.render_whole(event, reply, may_allow=False)


def marks(session: str, workspace: str) -> Json:
    return {"transcript_path": f"/GitHub.copilot-chat/transcripts/{session}.jsonl"}
