"""MEMORY.md as it is now, and the changes to make to it."""

from __future__ import annotations

import functools
import os
import textwrap
from typing import cast

from cuecard.base import clock, files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import gist, one_line
from cuecard.config import projects
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import markdown, outline, scoping
from cuecard.store import layout


class Draft:
    """Each change takes a `why`: a journal line that says what kind of change it is."""

    def __init__(self, by: str = "") -> None:
        text = files.read_typed(layout.NOTES.path()).rstrip("\n")
        if not text.strip():
            text = markdown.TEMPLATE.rstrip("\n")
        self.lines = markdown.lines_of(text)
        self.skimmed = markdown.skim(self.lines)  # The file's notes, before any change.
        scoping.assign(self.skimmed)
        self.entries = {entry.id: entry for entry in self.skimmed}  # With the changes so far.
        self.changes: list[Change] = []
        self.batch = os.urandom(6).hex()
        self._by = by
        self._parsed = dict(self.entries)
        self._put_by_gist: dict[tuple[str, str], str] = {}
        self._replaced: dict[str, list[str]] = {}
        self._added: dict[str, tuple[str, list[str]]] = {}

    @functools.cached_property
    def notes(self) -> list[Note]:
        """`skimmed`, read whole. That takes a while if there are thousands."""
        return list(map(markdown.whole, self.skimmed))

    @functools.cached_property
    def live(self) -> dict[str, Note]:
        """`entries`, read whole. For a few notes, `get` is far quicker."""
        self.entries.update({name: markdown.whole(one) for name, one in self.entries.items()})
        return cast("dict[str, Note]", self.entries)

    def get(self, note_id: str) -> Note | None:
        if note_id not in self.entries:
            return None
        note = self.entries[note_id] = markdown.whole(self.entries[note_id])
        return note

    def find(self, note_id: str, scopes: list[str] | None = None) -> Note:
        note = self.get(note_id)
        if not note or (scopes is not None and note.scope not in scopes):
            raise unknown(note_id)
        return note

    def same_as(self, note: Note, scopes: list[str]) -> Note | None:
        for scope in scopes:
            key = (scope, gist(note.text))
            note_id = self._put_by_gist.get(key) or self._read_by_gist.get(key, "")
            if same := self.get(note_id):
                return same
        return None

    @functools.cached_property
    def _read_by_gist(self) -> dict[tuple[str, str], str]:
        return {(entry.scope, gist(entry.text)): entry.id for entry in self.skimmed}

    def free_id(self, note_id: str) -> str:
        while note_id in self.entries:
            note_id = "n" + sha(note_id, 10)
        return note_id

    def add(self, note: Note, why: Change) -> None:
        note.id = self.free_id(note.id)
        self._put(note, note.lines or [markdown.render(note)])
        self._record(why, note, None)

    def replace(self, old: Note, note: Note, why: Change) -> None:
        """Put `note` in the place of `old`. With the same id it is an edit."""
        if note.id == old.id:
            note = _with_topic_of(old, note).with_unknown_of(old)
        self._record(why, note, old)
        is_untouched = old.id in self._parsed and old.id not in self._replaced
        lines = (
            markdown.restated(self.lines, old, note) if is_untouched else [markdown.render(note)]
        )
        self._take(old)
        self._put(note, note.lines or lines)

    def remove(self, old: Note, why: Change) -> None:
        self._record(why, None, old)
        self._take(old)

    def annotate(self, note: Note) -> None:
        """Store a note's new cues or counts. That is no change to undo."""
        if note.id in self._parsed and note.id not in self._replaced:
            self._put(note, markdown.with_cues(self.lines, note))
        else:
            self._put(note, [markdown.render(note)])

    def lay_out(self, note_id: str, words: str) -> None:
        """Give a note that was just added or replaced the line breaks of these words."""
        note = self.find(note_id)
        first = self.lines[self._parsed[note_id].span[0]] if self._stays_in_place(note) else ""
        self._put(note, markdown.laid_out(note, words, outline.indent(first)))

    def _stays_in_place(self, note: Note) -> bool:
        """With another scope, it moves to that scope's part of the file."""
        return note.id in self._parsed and self._parsed[note.id].scope == note.scope

    def _put(self, note: Note, lines: list[str]) -> None:
        self.entries[note.id] = note
        self._put_by_gist[note.scope, gist(note.text)] = note.id
        if self._stays_in_place(note):
            self._replaced[note.id] = lines
        else:
            self._added[note.id] = (note.scope, textwrap.dedent("\n".join(lines)).split("\n"))

    def _take(self, note: Note) -> None:
        del self.entries[note.id]
        if not self._added.pop(note.id, None):
            self._replaced[note.id] = []

    def _record(self, why: Change, new: Note | None, old: Note | None) -> None:
        change = why.replace(batch=self.batch, at=clock.iso(), by=self._by)
        if new and old:
            # Undoing needs its cues, to tell them from later ones. Its words may be typed by hand.
            change.new = new.replace(text=redact(new.text), lines=[])
        elif new:
            change.new = new.replace(cues=[], lines=[])
        if old:
            typed = markdown.typed_lines(self.lines, self._parsed.get(old.id, old))
            if old.id in self._replaced or (old.is_ours and len(typed) < 2):
                typed = []
            change.old = old.replace(text=redact(old.text), lines=list(map(redact, typed)))
        self.changes.append(change)

    @property
    def is_changed(self) -> bool:
        return bool(self._replaced or self._added)

    def text(self) -> str:
        lines = list(self.lines)
        for note in reversed(self.skimmed):
            if new := self._replaced.get(note.id):
                lines[note.span[0] : note.span[1]] = new
            elif note.id in self._replaced:
                markdown.take_out(lines, note)
        by_scope: dict[str, list[str]] = {}
        for scope, added in self._added.values():
            by_scope.setdefault(scope, []).extend(added)
        known = projects.known()
        for scope, added in by_scope.items():
            name = known[scope].name if scope in known else scope.removeprefix("name:")
            markdown.insert(lines, scope, name, added)
        saved = files.read_bytes(layout.NOTES.path())
        newline = "\r\n" if b"\r" in saved and b"\r\n" in saved else "\n"  # One byte is quicker.
        return newline.join([*markdown.without_empty_projects(lines), ""])


def _with_topic_of(old: Note, note: Note) -> Note:
    """`[always]` is written where the topic was, so set that aside until it is plain again."""
    if old.standing == "note" and note.standing != "note":
        return note.replace(plain_topic="" if old.topic == markdown.NO_TOPIC else redact(old.topic))
    if old.standing != "note" and note.standing == "note":
        return note.replace(topic=note.topic or old.plain_topic, plain_topic="")
    return note


def unknown(note_id: str) -> CuecardError:
    return CuecardError(f"no note has the id {one_line(note_id)[:40]!r}: `cuecard list` shows them")
