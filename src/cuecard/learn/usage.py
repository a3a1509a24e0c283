"""Model calls and tokens: today's against the cap, and the last week's in all."""

from __future__ import annotations

from cuecard.base import dating, record_files
from cuecard.base.record import Record
from cuecard.store import layout


class Spent(Record):
    day: str = ""
    answers: int = 0  # Also to the calls that the cap does not count.
    tokens: int = 0


class Usage(Record):
    day: str = ""
    calls: int = 0
    answers: int = 0
    tokens: int = 0
    # The characters that fit the models that refused more. Tomorrow they may have more context.
    rooms: dict[str, int] = {}
    earlier: list[Spent] = []

    @property
    def days(self) -> list[Spent]:
        return [*self.earlier, Spent(day=self.day, answers=self.answers, tokens=self.tokens)]


def today() -> Usage:
    week = dating.last_days(dating.WEEK_DAYS)
    found = record_files.read(Usage, layout.MODEL_USAGE.path())
    if found.day == week[-1]:
        return found
    return Usage(day=week[-1], earlier=[spent for spent in found.days if spent.day in week])


def note_room(model: str, room: int) -> None:
    used = today()
    used.rooms[model] = room
    record_files.write(layout.MODEL_USAGE.path(), used)


def add(*, calls: int = 0, answers: int = 0, tokens: int = 0) -> None:
    used = today()
    used.calls += calls
    used.answers += answers
    used.tokens += tokens
    record_files.write(layout.MODEL_USAGE.path(), used)
