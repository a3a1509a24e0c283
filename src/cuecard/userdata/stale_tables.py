"""Hooks read the notes from tables that hold them as they were redacted then."""

from __future__ import annotations

from cuecard.base import files
from cuecard.notes.index import note_index, tables
from cuecard.search import db
from cuecard.store import redaction_mark


def settle() -> None:
    if not redaction_mark.is_behind():
        return  # They were written under today's redaction.
    if files.remove(tables.path("stamp")) or db.exists(note_index.NAME):
        db.discard(note_index.NAME)
        note_index.refresh_briefly()
