"""Grok CLI."""

from __future__ import annotations

import os

from cuecard.core import clock, paths, process
from cuecard.core.jsontext import as_dict, as_str, dicts
from cuecard.hosts import nested
from cuecard.hosts.base import has_failed, text_of, tool_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Event, Moment, Step

NAME = "grok"
LABEL = "Grok"
PROGRAMS: tuple[str, ...] = ("grok",)
EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "PostCompact": "compact",
    "Stop": "stop",
    "SessionEnd": "end",
}
# Or Grok spends further calls on summing up ours.
MODEL_ENV = {"GROK_TURN_SUMMARY": "0", "GROK_TITLE_REFRESH": "0"}
ROW_MARKS: tuple[bytes, ...] = (b'_message_chunk"', b'"tool_call', b'"turn_completed"')
TRANSCRIPTS: tuple[str, ...] = ("sessions/*/{id}/updates.jsonl",)


def folder(*parts: str) -> str:
    return os.path.join(paths.env("GROK_HOME") or paths.home(".grok"), *parts)


def owns(payload: Json) -> bool:
    return "hookEventName" in payload


def parse(payload: Json) -> Event | None:
    event = nested.parse(NAME, EVENTS, payload)
    if not event or (event.moment == "stop" and payload.get("reason") == "shutdown"):
        return None
    event.workspace = as_str(payload.get("workspaceRoot"), event.workspace)
    return event


def carries(event: Event) -> Literal["yes", "maybe", "no"]:
    return "yes" if event.moment == "tool" else "no"


def render(event: Event, context: str, notice: str) -> Json | None:
    return nested.render(event, context)


def approval() -> Json | None:
    return None


def steps(row: Json) -> list[Step]:
    update = as_dict(as_dict(row.get("params")).get("update"))
    kind = update.get("sessionUpdate")
    if kind == "user_message_chunk":
        return [("user", text_of(update.get("content")))]
    if kind == "agent_message_chunk":
        return [("reply", text_of(update.get("content")))]
    if kind == "tool_call":
        return tool_steps(as_str(update.get("title")), as_dict(update.get("rawInput")))
    output = as_dict(update.get("rawOutput"))
    if kind == "tool_call_update" and (
        has_failed(output.get("exit_code")) or update.get("status") == "failed"
    ):
        shown = text_of([part.get("content") for part in dicts(update.get("content"))])
        return [("error", as_str(output.get("output_for_prompt"), shown))]
    return [("end", "")] if kind == "turn_completed" else []


def facts(row: Json) -> Json:
    params, seconds = as_dict(row.get("params")), row.get("timestamp")
    return {
        "at": clock.iso(seconds) if isinstance(seconds, int) and 0 < seconds < 1e11 else seconds,
        "key": as_dict(params.get("_meta")).get("promptId"),
        "session": params.get("sessionId"),
    }


def locate(path: str) -> tuple[str, str]:
    from urllib.parse import unquote

    above, session = os.path.split(os.path.dirname(path))
    workspace = unquote(os.path.basename(above))
    return session, workspace if os.path.isabs(workspace) else ""


def hooks_file(command: str) -> Json:
    return nested.hooks_file(EVENTS, command)


def wiring() -> tuple[str, str]:
    return folder("hooks", "cuecard.json"), folder("config.toml")


def model_program() -> list[str]:
    program = process.find_program("grok", folder("bin"), paths.home(".local", "bin"))
    return [program] if program else []


def model_call(folder: str, system: str, model: str, sandbox: str) -> list[str]:
    # `--tools ""` would leave every tool on. A file serves where there is no /dev/stdin.
    return [
        "--prompt-file", os.path.join(folder, "prompt.txt"), "--verbatim", "--max-turns", "1",
        "--system-prompt-override", system, "--tools", "read_file",
        "--disallowed-tools", "read_file,search_tool,use_tool", "--output-format", "json",
    ]  # fmt: skip
