"""Printing: emphasis in a terminal, plain in a pipe, and never a stored escape sequence."""

from __future__ import annotations

import json
import os
import sys

from cuecard.core import project
from cuecard.core.project import Project
from cuecard.core.text import printable

_CODES = {"bold": "1", "dim": "2", "good": "32", "warn": "33", "bad": "31"}


def here() -> Project:
    return project.find(os.getcwd())


def say(text: str = "", *, label: str = "", style: str = "bold") -> None:
    label = printable(label)
    if (
        label
        and sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    ):
        label = f"\x1b[{_CODES[style]}m{label}\x1b[0m"
    print(f"{label} {printable(text)}".rstrip() if label else printable(text), flush=True)


def tell(text: str) -> None:
    """Say something that is no part of the result."""
    print(printable(text), file=sys.stderr, flush=True)


def as_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def table(rows: list[tuple[str, str]]) -> None:
    width = max((len(label) for label, _ in rows), default=0)
    for label, text in rows:
        say(text, label=label.ljust(width + 1))
