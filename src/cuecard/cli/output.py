"""Printing: emphasis in a terminal, plain in a pipe, and never a stored escape sequence."""

from __future__ import annotations

import json
import os
import sys

from cuecard.base.text import printable
from cuecard.config import projects
from cuecard.config.projects import Project

_CODES = {"bold": "1", "dim": "2", "good": "32", "warn": "33", "bad": "31"}


def here() -> Project:
    return projects.find(os.getcwd())


def _has_colour() -> bool:
    is_refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_refused


def say(text: str = "", *, label: str = "", style: str = "bold") -> None:
    line = printable(text)
    if label := printable(label):
        if _has_colour():
            label = f"\x1b[{_CODES[style]}m{label}\x1b[0m"
        line = f"{label} {line}".rstrip()
    print(line, flush=True)


def tell(text: str) -> None:
    """Say something that is no part of the result."""
    print(printable(text), file=sys.stderr, flush=True)


def as_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def table(rows: list[tuple[str, str]]) -> None:
    width = max((len(label) for label, _ in rows), default=0)
    for label, text in rows:
        say(text, label=label.ljust(width + 1))


def ask(question: str) -> str | None:
    """Return the answer, or None at the end of the input."""
    tell(question)
    line = sys.stdin.readline()
    return line.strip() if line else None
