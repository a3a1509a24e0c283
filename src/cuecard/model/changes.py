"""Changes to the notes: those made, and those that a model proposes."""

from __future__ import annotations

from cuecard.base.record import SparseRecord
from cuecard.model.notes import Note


class Change(SparseRecord):
    """One line of the notes' journal. A removal's line is also its tombstone."""

    batch: str = ""  # Changes that were made together are undone together.
    at: str = ""
    op: str = ""
    by: str = ""
    new: Note | None = None
    old: Note | None = None
    quote: str = ""
    kind: str = ""  # Of a learned note: preference or fact.
    run: str = ""  # The consolidation that made it.
    undoes: str = ""
    redoes: str = ""


class Item(SparseRecord):
    """Something that a model took from a chat, and the words that bear it out."""

    kind: str = ""
    text: str = ""
    quote: str = ""
    at: str = ""
    turns: list[str] = []
    session: str = ""


class Operation(SparseRecord):
    """A change that a model proposed and code has checked."""

    op: str = ""
    target: str = ""  # The id of the note that it changes.
    was: str = ""  # That note's text when the model saw it.
    note: Note | None = None
    cues: list[str] = []
    kind: str = ""
    quote: str = ""
