"""Printing: emphasis in a terminal, plain in a pipe, and never a stored escape sequence."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import textwrap

from cuecard.base.text import printable
from cuecard.config import projects
from cuecard.config.projects import Project

_CODES = {"bold": "1", "dim": "2", "good": "32", "warn": "33", "bad": "31"}
_COMMAND = re.compile(r"`[^`\n]+`")
_FEWEST_COLUMNS = 30
_HANG = 2


def here() -> Project:
    return projects.find(os.getcwd())


def _has_colour() -> bool:
    is_refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_refused


def say(text: str = "", *, label: str = "", style: str = "bold") -> None:
    line = printable(text)
    if label := printable(label):
        if style and _has_colour():
            label = f"\x1b[{_CODES[style]}m{label}\x1b[0m"
        line = f"{label} {line}".rstrip()
    print(line, flush=True)


def tell(text: str) -> None:
    """Say something that is no part of the result."""
    print(printable(text), file=sys.stderr, flush=True)


def as_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _folded(text: str, margin: int) -> list[str]:
    """Fit text to a terminal. A pipe gets whole lines, and a `command` is never cut."""
    text = printable(text)
    if not sys.stdout.isatty():
        return text.split("\n")
    width = max(_FEWEST_COLUMNS, shutil.get_terminal_size().columns - margin - 1)
    # Printable text has no NUL, so that can stand for a space at which no line may end.
    glued = _COMMAND.sub(lambda found: found[0].replace(" ", "\0"), text)
    lines = []
    for line in glued.split("\n"):
        lines += textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False) or [""]
    return [line.replace("\0", " ") for line in lines]


def indented(text: str, margin: int = 2) -> None:
    for line in _folded(text, margin):
        say((" " * margin + line).rstrip())


def items(texts: list[str], margin: int = 2) -> None:
    """Print each from a new line. Where one runs on, it is set further in."""
    for text in texts:
        first, *rest = _folded(text, margin + _HANG)
        say(" " * margin + first)
        for line in rest:
            say(" " * (margin + _HANG) + line)


def table(rows: list[tuple[str, str]], *, style: str = "bold") -> None:
    width = max((len(label) for label, _ in rows), default=0) + 1
    for label, text in rows:
        first, *rest = _folded(text, width + 1)
        say(first, label=label.ljust(width), style=style)
        for line in rest:
            say(" " * (width + 1) + line)


def ask(question: str) -> str | None:
    """Return the answer, or None at the end of the input."""
    tell(question)
    line = sys.stdin.readline()
    return line.strip() if line else None
