"""Cursor: editor, CLI and Cloud Agents."""

from __future__ import annotations

import os

from cuecard.core import files, jsontext, paths, process
from cuecard.core.jsontext import as_dict, as_str, strings
from cuecard.hosts.base import TOOL_MATCHER, Event, calls_in, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Moment, Step

NAME = "cursor"
LABEL = "Cursor"
PROGRAMS: tuple[str, ...] = ("cursor", "cursor-agent")
EVENTS: dict[str, Moment] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "approve",
    "postToolUse": "tool",
    "postToolUseFailure": "tool",
    "afterAgentResponse": "reply",
    "preCompact": "compact",
    "stop": "stop",
    "sessionEnd": "end",
}
MODEL_ENV: dict[str, str] = {}
ROW_MARKS: tuple[bytes, ...] = (b'"user"', b'"assistant"', b'"turn_ended"')
TRANSCRIPTS: tuple[str, ...] = (
    "projects/*/agent-transcripts/{id}/{id}.jsonl",
    "projects/*/agent-transcripts/{id}.jsonl",
    "projects/*/agent-transcripts/{id}.txt",
)
DEFAULT_MODEL = "gpt-5.6-luna-high"

# The versions in which each route is known to reach the model. The CLI's start with the year.
_WORKING_ROUTES = {
    "sessionStart": ("3.9.", "3.20.", "2026."),
    "beforeSubmitPrompt": ("3.9.", "3.20."),
    "postToolUse": ("",),  # The documented route, and a turn's last: there is no other to try.
    "postToolUseFailure": (),
}
_HOST_WRITTEN = ("<dynamic_tools>", "<system_notification>", "<system_reminder>", "<task_")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def folder(*parts: str) -> str:
    return paths.home(".cursor", *parts)


def owns(payload: Json) -> bool:
    if "cursor_version" in payload or "conversation_id" in payload:
        return True
    return as_str(payload.get("hook_event_name")) in EVENTS


def parse(payload: Json) -> Event | None:
    name = as_str(payload.get("hook_event_name"))
    if name not in EVENTS:
        return None
    ids = (payload.get("conversation_id"), payload.get("session_id"))
    event = Event(NAME, name, EVENTS[name], as_str(*ids, paths.env("CURSOR_SESSION_ID"), "unknown"))
    roots = strings(payload.get("workspace_roots"))
    event.workspace = as_str(*roots, paths.env("CURSOR_PROJECT_DIR"))
    event.transcript = as_str(payload.get("transcript_path"), paths.env("CURSOR_TRANSCRIPT_PATH"))
    event.turn = as_str(payload.get("generation_id"))
    event.text = as_str(payload.get("prompt"), payload.get("text"))
    event.tool = as_str(payload.get("tool_name"))
    if server := as_str(payload.get("mcp_server_name")):
        event.tool = f"{server}:{event.tool.removeprefix('MCP:')}"
    given = payload.get("tool_input")
    event.tool_input = jsontext.object_in(given) if isinstance(given, str) else as_dict(given)
    event.version = as_str(payload.get("cursor_version"))
    event.email = as_str(payload.get("user_email"))
    event.completed = as_str(payload.get("status"), payload.get("reason")) not in (
        "aborted",
        "error",
    )
    event.follow_up = payload.get("loop_count") not in (None, 0, "0")
    # A subagent's prompt is not the user's, and its work is told in the parent's chat.
    is_subagent = "/subagents/" in event.transcript.replace("\\", "/")
    return None if is_subagent and event.moment != "approve" else event


def carries(event: Event) -> Literal["yes", "maybe", "no"]:
    return "yes" if event.version.startswith(_WORKING_ROUTES.get(event.name, ())) else "maybe"


def render(event: Event, context: str, notice: str) -> Json | None:
    if event.moment == "approve":
        return None
    reply: Json = {"continue": True} if event.moment == "prompt" else {}
    return {**reply, "additional_context": context} if context else reply


def approval() -> Json | None:
    return {"permission": "allow"}


def _content(row: Json) -> object:
    return row.get("content") or as_dict(row.get("message")).get("content")


def steps(row: Json) -> list[Step]:
    role, content = row.get("role") or row.get("type"), _content(row)
    if role == "user":
        return [("user", _typed(text_of(content)))]
    if role != "assistant":
        return [("error", as_str(row.get("error"))), ("end", "")] if role == "turn_ended" else []
    return [("reply", text_of(content).replace("[REDACTED]", "")), *calls_in(content)]


def _typed(text: str) -> str:
    start, end = text.find("<user_query>"), text.rfind("</user_query>")
    if 0 <= start < end:
        text = text[start + len("<user_query>") : end]
    elif text.lstrip().startswith("<") and text.rstrip().endswith(">"):
        return ""
    return "" if text.lstrip().startswith(_HOST_WRITTEN) else text


def facts(row: Json) -> Json:
    stamp = text_of(_content(row))[:2000].partition("<timestamp>")[2].partition("<")[0]
    return {"at": _iso(stamp)} if stamp else {}


def _iso(stamp: str) -> str:
    """Convert `Monday, Nov 9, 2026, 9:14 AM (UTC+1)`."""
    import re

    found = re.search(
        r"(\w+) (\d+), (\d{4}), (\d+):(\d+)\s*([AP]M)? \(UTC([+-]\d+)?:?(\d+)?", stamp
    )
    if not found or found[1][:3] not in _MONTHS:
        return ""
    day, year, hour, minute = map(int, found.group(2, 3, 4, 5))
    hour = hour % 12 + 12 * (found[6] == "PM") if found[6] else hour
    zone = f"{int(found[7] or 0):+03d}:{int(found[8] or 0):02d}"
    month = _MONTHS.index(found[1][:3]) + 1
    return f"{year}-{month:02d}-{day:02d}T{hour:02d}:{minute:02d}:00{zone}"


def locate(path: str) -> tuple[str, str]:
    above, found, _ = path.replace(os.sep, "/").rpartition("/agent-transcripts/")
    slug = os.path.basename(above).strip("-") if found else ""
    session = os.path.splitext(os.path.basename(path))[0]
    if not slug:
        return session, ""
    root = os.path.abspath(os.sep)
    rest = slug[2:] if paths.is_windows_path(root) else slug
    return session, _folder_named(root, rest) or os.path.join(root, slug)


def slug_of(path: str) -> str:
    return "-".join("".join(c if c.isascii() and c.isalnum() else " " for c in path).split())


def _folder_named(parent: str, slug: str) -> str:
    """Find the folder behind a slug, which cannot be reversed, by walking the disk."""
    slug = slug_of(slug)
    try:
        names = sorted(os.listdir(parent))
    except OSError:
        return ""
    for name in names:
        part, path = slug_of(name), os.path.join(parent, name)
        leads_there = part and (slug + "-").startswith(part + "-") and os.path.isdir(path)
        if leads_there and (
            found := path if slug == part else _folder_named(path, slug[len(part) :])
        ):
            return found
    return ""


def hooks_file(command: str) -> Json:
    def entry(moment: Moment) -> Json:
        # Cursor's tool names may lack the server's.
        reads = r"recall|read_chat|[Mm]emor|[Dd]ocument|[Ss]paces|whoAmI|who_am_i|get_profile"
        matcher = {"matcher": f"{TOOL_MATCHER}|{reads}"} if moment == "approve" else {}
        return {"command": command, "timeout": 30 if moment in ("stop", "end") else 20, **matcher}

    return {"version": 1, "hooks": {name: [entry(moment)] for name, moment in EVENTS.items()}}


def wiring() -> tuple[str, str]:
    return folder("hooks.json"), folder("mcp.json")


def model_program() -> list[str]:
    places = (paths.home(".local", "bin"), os.path.join(paths.env("LOCALAPPDATA"), "cursor-agent"))
    program = (
        paths.env("MEMORY_CURSOR_BIN")
        or process.find_program("cursor-agent", *places)
        or process.find_program("cursor", places[0], "/usr/local/bin")
    )
    if not program:
        return []
    return [program] if "agent" in os.path.basename(program) else [program, "agent"]


def model_call(folder: str, system: str, model: str, sandbox: str) -> list[str]:
    # Ask mode and the sandbox let reads and network calls through; deny rules do not.
    denied = ["Shell(*)", "Read(*)", "Write(*)", "WebFetch(*)", "Mcp(*:*)"]
    rules = jsontext.dumps({"permissions": {"allow": [], "deny": denied}})
    files.write(os.path.join(folder, ".cursor", "cli.json"), rules, durable=False)
    return [
        "-p", "--output-format", "json", "--mode", "ask", "--sandbox", sandbox, "--trust",
        "--workspace", folder, *(["--model", model] if model else []),
    ]  # fmt: skip
