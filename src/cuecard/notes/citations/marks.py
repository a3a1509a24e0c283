"""What each note cites that is gone. Hooks read this; `sightings.py` writes it."""

from __future__ import annotations

from cuecard.base import record_files
from cuecard.base.record import Record
from cuecard.store import layout

_MOST_SHOWN = 3


class Marks(Record):
    by_note: dict[str, list[str]] = {}

    def of(self, note_id: str, text: str) -> list[str]:
        """The note may have been reworded since the last check."""
        return [name for name in self.by_note.get(note_id, []) if name in text]


def read() -> Marks:
    return record_files.read(Marks, layout.MISSING.path())


def remark(missing: list[str]) -> str:
    """Return what follows a text that cites these."""
    return f" (no longer exists: {', '.join(missing[:_MOST_SHOWN])})" if missing else ""
