"""Cursor's CLI as a model."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from cuecard.base import files, jsontext, paths, process
from cuecard.base.jsontext import Json
from cuecard.base.text import one_line
from cuecard.hosts import model_calls
from cuecard.hosts.cursor import HOST
from cuecard.hosts.host import ModelCall

ENV: dict[str, str] = {}
_DEFAULT_MODEL = "gpt-5.6-luna-high"
# Ask mode and the sandbox let reads and network calls through; deny rules do not.
_DENIED = ["Shell(*)", "Read(*)", "Write(*)", "WebFetch(*)", "Mcp(*:*)"]


def program() -> list[str]:
    own_bin = paths.home(".local", "bin")
    on_windows = os.path.join(paths.env("LOCALAPPDATA"), "cursor-agent")
    found = (
        paths.env("MEMORY_CURSOR_BIN")
        or process.find_program("cursor-agent", own_bin, on_windows)
        or process.find_program("cursor", own_bin, "/usr/local/bin")
    )
    if not found:
        return []
    if "agent" in os.path.basename(found):
        return [found]
    return [found, "agent"]


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def variable_sources(workspace: str) -> list[dict[str, str]]:
    return [dict(os.environ)]


def arguments(call: ModelCall) -> list[str]:
    model = call.wanted_model or _default_model(call)
    rules = jsontext.dumps({"permissions": {"allow": [], "deny": _DENIED}})
    files.write(os.path.join(call.folder, ".cursor", "cli.json"), rules, durable=False)
    return [
        "-p", "--output-format", "json", "--mode", "ask", *_sandbox(call),
        "--trust", "--workspace", call.folder, *model_calls.model_flag(model),
    ]  # fmt: skip


def _sandbox(call: ModelCall) -> list[str]:
    """Cursor exits where its sandbox cannot start. Ask mode and the deny rules remain."""
    if call.settings.is_set("sandbox"):
        return ["--sandbox", call.settings.sandbox]
    if call.is_second_try:
        return ["--sandbox", "disabled"]
    return [] if sys.platform == "win32" else ["--sandbox", call.settings.sandbox]


def _default_model(call: ModelCall) -> str:
    """Name the cheap model, if this account has it."""
    listed = one_line(call.ask_program(["--list-models"])).replace(",", " ").split()
    return _DEFAULT_MODEL if _DEFAULT_MODEL in listed else ""


def answer(output: str) -> Json:
    return model_calls.json_answer(output)


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
