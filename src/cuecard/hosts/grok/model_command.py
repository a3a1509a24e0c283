"""Grok as a model."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base import paths, process
from cuecard.base.jsontext import Json
from cuecard.hosts import model_calls
from cuecard.hosts.grok import HOST
from cuecard.hosts.host import ModelCall

# Or Grok spends further calls on summing up ours.
ENV = {"GROK_TURN_SUMMARY": "0", "GROK_TITLE_REFRESH": "0"}


def program() -> list[str]:
    found = process.find_program("grok", HOST.folder("bin"), paths.home(".local", "bin"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def arguments(call: ModelCall) -> list[str]:
    # `--tools ""` would leave every tool on. A file serves where there is no /dev/stdin.
    return [
        "--prompt-file", call.prompt_file, "--verbatim", "--max-turns", "1",
        "--system-prompt-override", call.system, "--tools", "read_file",
        "--disallowed-tools", "read_file,search_tool,use_tool", "--output-format", "json",
    ]  # fmt: skip


def answer(output: str) -> Json:
    return model_calls.json_answer(output)


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
