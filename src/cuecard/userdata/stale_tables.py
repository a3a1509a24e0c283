"""Hooks read the notes from tables that hold them as they were redacted then."""

from __future__ import annotations

from cuecard.base import files
from cuecard.notes.index import note_index, tables
from cuecard.search import db


def settle() -> None:
    if files.remove(tables.path("stamp")) or db.exists(note_index.NAME):
        db.discard(note_index.NAME)
        note_index.refresh_briefly()
