"""Claude Code as a model."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base import paths, process
from cuecard.base.jsontext import Json
from cuecard.hosts import model_calls
from cuecard.hosts.claude import HOST
from cuecard.hosts.host import ModelCall

ENV: dict[str, str] = {}
_FIRST_WITH_SAFE_MODE = (2, 1, 169)


def program() -> list[str]:
    found = process.find_program("claude", paths.home(".local", "bin"), HOST.folder("local"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    found = []
    version = ask_program(["--version"]).partition(" ")[0].strip()
    numbers = tuple(int(part) for part in version.split(".") if part.isdecimal())
    if numbers and numbers < _FIRST_WITH_SAFE_MODE:
        found.append(f"Claude Code {version} lacks --safe-mode, which needs 2.1.169: update it")
    if paths.env("CLAUDE_CODE_OAUTH_TOKEN"):
        found.append(
            "Claude Code keeps CLAUDE_CODE_OAUTH_TOKEN from hooks, so background learning cannot "
            "use it: log in with `claude`, or run `cuecard sync` from this shell"
        )
    return found


def arguments(call: ModelCall) -> list[str]:
    return [
        "-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--model", "haiku",
        "--system-prompt", call.system, "--output-format", "json",
    ]  # fmt: skip


def answer(output: str) -> Json:
    return model_calls.json_answer(output)


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
