"""Today's model calls and tokens."""

from __future__ import annotations

import time

from cuecard.base import record_files
from cuecard.base.record import Record
from cuecard.store import layout


class Usage(Record):
    day: str = ""
    calls: int = 0
    tokens: int = 0


def today() -> Usage:
    day = time.strftime("%Y-%m-%d")
    found = record_files.read(Usage, layout.MODEL_USAGE.path())
    return found if found.day == day else Usage(day=day)


def add(*, calls: int = 0, tokens: int = 0) -> None:
    used = today()
    used.calls += calls
    used.tokens += tokens
    record_files.write(layout.MODEL_USAGE.path(), used)
