"""The ledger: each remark on how to work in a project, with the chats that said it.

A line that is given to agents is also a note with the same id, and the note's words count.
"""

from __future__ import annotations

from cuecard.base import files, record_files
from cuecard.base.digest import safe_name
from cuecard.base.record import SparseRecord
from cuecard.store import layout

MOST_TELLINGS = 99


class Telling(SparseRecord):
    at: str = ""
    quote: str = ""
    session: str = ""
    turn: str = ""


class Line(SparseRecord):
    text: str = ""
    id: str = ""
    scope: str = ""
    lasts: str = "no"  # "said" by the user, "likely" by the model's reading, or "no".
    is_risky: bool = False  # It lets the agent do something that is hard to take back.
    cues: list[str] = []  # The signs of its step.
    against: list[str] = []  # The user's own rule that it would change.
    had_note: bool = False  # So if that note is gone, the user dropped it.
    tellings: list[Telling] = []  # One for each chat, oldest first.
    exceptions: list[Telling] = []  # Likewise.

    @property
    def last_at(self) -> str:
        return self.tellings[-1].at if self.tellings else ""


def united(tellings: list[Telling], more: list[Telling]) -> list[Telling]:
    """A chat counts once, however often it says a thing or is read. So does a copy of a turn."""
    kept: list[Telling] = []
    for new in [*tellings, *more]:
        if not any(_is_same(new, old) for old in kept):
            kept.append(new)
    return sorted(kept, key=lambda telling: telling.at)[-MOST_TELLINGS:]


def _is_same(one: Telling, other: Telling) -> bool:
    return one.session == other.session or (one.at, one.quote) == (other.at, other.quote)


def _path(tag: str) -> str:
    return layout.LEDGER.path(safe_name(tag) + ".jsonl")


def read(tags: list[str]) -> list[Line]:
    found = [line for tag in tags for line in record_files.read_lines(Line, _path(tag))]
    return [line for line in found if line.id and line.text]


def tags() -> list[str]:
    """Return the projects that have a ledger."""
    firsts = (record_files.read_lines(Line, path)[:1] for path in layout.LEDGER.listing(".jsonl"))
    return [line.scope for first in firsts for line in first]


def save(tags: list[str], lines: list[Line]) -> None:
    """Call it under the notes' lock."""
    for tag in tags:
        if own := [line for line in lines if line.scope == tag]:
            record_files.write_lines(_path(tag), own)
        else:
            files.remove(_path(tag))
