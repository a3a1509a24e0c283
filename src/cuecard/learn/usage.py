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
    # The characters that fit the models that refused more. Tomorrow they may have more context.
    rooms: dict[str, int] = {}


def today() -> Usage:
    day = time.strftime("%Y-%m-%d")
    found = record_files.read(Usage, layout.MODEL_USAGE.path())
    return found if found.day == day else Usage(day=day)


def note_room(model: str, room: int) -> None:
    used = today()
    used.rooms[model] = room
    record_files.write(layout.MODEL_USAGE.path(), used)


def add(*, calls: int = 0, tokens: int = 0) -> None:
    used = today()
    used.calls += calls
    used.tokens += tokens
    record_files.write(layout.MODEL_USAGE.path(), used)
