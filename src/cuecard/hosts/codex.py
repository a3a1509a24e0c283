"""Codex."""

from __future__ import annotations

import os

from cuecard.core import paths
from cuecard.core.jsontext import as_dict, as_str, strings
from cuecard.hosts import nested
from cuecard.hosts.base import has_failed, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Event, Moment, Step

NAME = "codex"
LABEL = "Codex"
PROGRAMS: tuple[str, ...] = ("codex",)
EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "Stop": "stop",
    "SessionEnd": "end",
}
MODEL_ENV: dict[str, str] = {}
ROW_MARKS: tuple[bytes, ...] = (b'"item_completed"', b'"task_complete"', b'"session_meta"')
TRANSCRIPTS: tuple[str, ...] = ("sessions/*/*/*/rollout-*{id}.jsonl",)


def folder(*parts: str) -> str:
    return os.path.join(paths.env("CODEX_HOME") or paths.home(".codex"), *parts)


def owns(payload: Json) -> bool:
    transcript = as_str(payload.get("transcript_path"))
    unsaved = payload.get("transcript_path", "") is None and "model" in payload
    return "turn_id" in payload or os.path.basename(transcript).startswith("rollout-") or unsaved


def parse(payload: Json) -> Event | None:
    return nested.parse(NAME, EVENTS, payload)


def carries(event: Event) -> Literal["yes", "maybe", "no"]:
    return "yes"


def render(event: Event, context: str, notice: str) -> Json | None:
    # Any key that Codex does not know makes it drop the whole reply.
    return nested.render(event, context)


def approval() -> Json | None:
    return None


def steps(row: Json) -> list[Step]:
    payload = as_dict(row.get("payload"))
    if row.get("type") == "session_meta":
        return [("helper", "")] if "subagent" in as_dict(payload.get("source")) else []
    if payload.get("type") == "task_complete":
        return [("end", "")]
    item = as_dict(payload.get("item")) if payload.get("type") == "item_completed" else {}
    if item.get("type") == "UserMessage":
        return [("user", text_of(item.get("content")))]
    if item.get("type") == "AgentMessage":
        return [("reply", text_of(item.get("content")))]
    if item.get("type") == "FileChange":
        return [("file", path) for path in as_dict(item.get("changes"))]
    if item.get("type") != "CommandExecution":
        return []
    ran: Step = ("ran", as_str(item.get("command"), *strings(item.get("command"))[-1:]))
    return (
        [ran, ("error", as_str(item.get("aggregated_output")))]
        if has_failed(item.get("exit_code"))
        else [ran]
    )


def facts(row: Json) -> Json:
    payload = as_dict(row.get("payload"))
    if row.get("type") != "session_meta":
        return {"at": row.get("timestamp"), "key": payload.get("turn_id")}
    branch = as_dict(payload.get("git")).get("branch")
    return {"cwd": payload.get("cwd"), "session": payload.get("id"), "branch": branch}


def locate(path: str) -> tuple[str, str]:
    return os.path.splitext(os.path.basename(path))[0][-36:], ""


def hooks_file(command: str) -> Json:
    return nested.hooks_file(EVENTS, command)


def wiring() -> tuple[str, str]:
    return folder("hooks.json"), folder("config.toml")


def model_program() -> list[str]:
    """Codex has no mode without tools, so it is never given a chat to read."""
    return []


def model_call(folder: str, system: str, model: str, sandbox: str) -> list[str]:
    return []
