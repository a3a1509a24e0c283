"""Claude Code's hook events and replies."""

from __future__ import annotations

from cuecard.base import paths
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts import nested, tool_calls
from cuecard.hosts.claude import HOST
from cuecard.model.events import Event, Moment, Reply, Route
from cuecard.model.runs import ToolRun

# A compaction arrives as a new SessionStart.
EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "SubagentStart": "subagent",
    "Stop": "stop",
    "SessionEnd": "end",
}


def parse(payload: Json) -> Event | None:
    event = nested.parse(HOST.name, EVENTS, payload)
    if not event:
        return None
    # The payload's `cwd` follows the agent's `cd`.
    event.workspace = paths.env(HOST.workspace_variable) or event.workspace
    if event.run and event.name == "PostToolUseFailure":
        set_failure(event.run, first_str(payload, "error"))
    elif event.run and event.name == "PostToolUse":
        set_success(event.run, as_dict(payload.get("tool_response")))
    return event


def set_failure(run: ToolRun, error: str) -> None:
    tool_calls.fail(run, error)
    first, _, rest = error.partition("\n")
    if first.startswith("Exit code "):
        tool_calls.finish(run, first.removeprefix("Exit code ").strip(), rest)


def set_success(run: ToolRun, response: Json) -> None:
    if response.get("backgroundTaskId") or response.get("interrupted"):
        return  # It has not ended, or never did.
    run.outcome = "ok"
    # `grep` with no match is a success too, but not with 0.
    if "stdout" in response and not response.get("exitMeaning"):
        run.exit_code = 0


def carries(event: Event) -> Route:
    return "yes"


def render(event: Event, reply: Reply) -> Json | None:
    answer = nested.render_whole(event, reply, may_allow=True)
    # From a hook that it did not wait for, it gives a notice to the model, and not to the user.
    may_be_async = event.name == "PostToolUse" and not paths.env("CUECARD_AWAITED")
    return answer if may_be_async else nested.with_notice(answer, reply)


def marks(session: str, workspace: str) -> Json:
    return {}
