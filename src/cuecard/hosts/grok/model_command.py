"""Grok as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import paths, process
from cuecard.base.jsontext import Json
from cuecard.hosts import model_calls
from cuecard.hosts.grok import HOST
from cuecard.hosts.host import ModelCall

ENV = {
    # Or Grok spends further calls on summing up ours.
    "GROK_TURN_SUMMARY": "0",
    "GROK_TITLE_REFRESH": "0",
    "GROK_MEMORY": "0",
    # It would load what the user has set up for these two as well.
    **{
        f"GROK_{host}_{kind}_ENABLED": "0"
        for host in ("CLAUDE", "CURSOR")
        for kind in ("AGENTS", "HOOKS", "MCPS", "RULES", "SKILLS")
    },
}


def program() -> list[str]:
    found = process.find_program("grok", HOST.folder("bin"), paths.home(".local", "bin"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def variable_sources(workspace: str) -> list[dict[str, str]]:
    return [dict(os.environ)]


def arguments(call: ModelCall) -> list[str]:
    # `--tools ""` would leave every tool on. A file serves where there is no /dev/stdin.
    return [
        "--prompt-file", call.prompt_file, "--verbatim", "--max-turns", "1",
        "--system-prompt-override", call.system, "--tools", "read_file",
        "--disallowed-tools", "read_file,search_tool,use_tool", "--output-format", "json",
        *model_calls.model_flag(call.wanted_model or call.chat_model),
    ]  # fmt: skip


def answer(output: str) -> Json:
    return model_calls.json_answer(output)


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
