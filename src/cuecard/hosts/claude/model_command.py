"""Claude Code as a model."""

from __future__ import annotations

from cuecard.base import paths, process
from cuecard.hosts.claude import HOST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.host import ModelCall


ENV: dict[str, str] = {}


def program() -> list[str]:
    found = process.find_program("claude", paths.home(".local", "bin"), HOST.folder("local"))
    return [found] if found else []


def arguments(call: ModelCall) -> list[str]:
    return [
        "-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--model", "haiku",
        "--system-prompt", call.system, "--output-format", "json",
    ]  # fmt: skip
