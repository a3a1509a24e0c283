"""Claude Code."""

from __future__ import annotations

import os

from cuecard.core import paths, process
from cuecard.core.jsontext import as_dict, dicts
from cuecard.hosts import nested
from cuecard.hosts.base import calls_in, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Event, Moment, Step

NAME = "claude"
LABEL = "Claude Code"
PROGRAMS: tuple[str, ...] = ("claude",)
# A compaction arrives as a new SessionStart.
EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "approve",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "Stop": "stop",
    "SessionEnd": "end",
}
MODEL_ENV: dict[str, str] = {}
ROW_MARKS: tuple[bytes, ...] = (b'"user"', b'"assistant"')
TRANSCRIPTS: tuple[str, ...] = ("projects/*/{id}.jsonl",)

_HOST_WRITTEN = (
    "<local-command-", "<bash-", "<task-notification>", "[Request interrupted",
    "Stop hook feedback:", "This session is being continued from a previous conversation",
)  # fmt: skip


def folder(*parts: str) -> str:
    return os.path.join(paths.env("CLAUDE_CONFIG_DIR") or paths.home(".claude"), *parts)


def owns(payload: Json) -> bool:
    return "hook_event_name" in payload


def parse(payload: Json) -> Event | None:
    if event := nested.parse(NAME, EVENTS, payload):
        # The payload's `cwd` follows the agent's `cd`.
        event.workspace = paths.env("CLAUDE_PROJECT_DIR") or event.workspace
        if event.moment == "prompt" and event.text.startswith(_HOST_WRITTEN):
            event.text = ""
    return event


def carries(event: Event) -> Literal["yes", "maybe", "no"]:
    return "yes"


def render(event: Event, context: str, notice: str) -> Json | None:
    reply = nested.render(event, context)
    return {**reply, "systemMessage": notice} if reply and notice else reply


def approval() -> Json | None:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}


def steps(row: Json) -> list[Step]:
    if row.get("isSidechain") or row.get("isMeta") or row.get("isCompactSummary"):
        return []
    content = as_dict(row.get("message")).get("content")
    if row.get("type") == "assistant" and not row.get("isApiErrorMessage"):
        return [("reply", text_of(content)), *calls_in(content)]
    if row.get("type") != "user":
        return []
    if results := [b for b in dicts(content) if b.get("type") == "tool_result"]:
        return [("error", text_of(b.get("content"))) for b in results if b.get("is_error")]
    return [("user", _typed(text_of(content).strip()))]


def _typed(text: str) -> str:
    """Return what the user typed: a slash command is stored as markup."""
    if text.startswith("<command-"):
        name, args = (
            text.partition(f"<command-{tag}>")[2].partition("</command-")[0]
            for tag in ("name", "args")
        )
        return f"{name} {args}".strip()
    return "" if text.startswith(_HOST_WRITTEN) else text


def facts(row: Json) -> Json:
    branch = row.get("gitBranch")
    return {
        "at": row.get("timestamp"),
        "key": row.get("promptId"),
        "branch": "" if branch == "HEAD" else branch,
        "cwd": row.get("cwd"),
        "session": row.get("sessionId"),
    }


def locate(path: str) -> tuple[str, str]:
    return os.path.splitext(os.path.basename(path))[0], ""


def hooks_file(command: str) -> Json:
    return nested.hooks_file(EVENTS, command)


def wiring() -> tuple[str, str]:
    moved = paths.env("CLAUDE_CONFIG_DIR")
    return folder("settings.json"), folder(".claude.json") if moved else paths.home(".claude.json")


def model_program() -> list[str]:
    program = process.find_program("claude", paths.home(".local", "bin"), folder("local"))
    return [program] if program else []


def model_call(folder: str, system: str, model: str, sandbox: str) -> list[str]:
    return [
        "-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--model", "haiku",
        "--system-prompt", system, "--output-format", "json",
    ]  # fmt: skip
