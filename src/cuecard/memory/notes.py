"""Reading and changing the notes. Every change goes through `change`."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from cuecard.core import clock, files, locks, paths, project, store
from cuecard.core.digest import sha
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import strings
from cuecard.core.limits import NOTE_CHARS
from cuecard.core.redact import redact
from cuecard.core.text import gist, one_line
from cuecard.memory import history, note_index, registry, scoping, summary, versions
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

T = TypeVar("T")
_MOST_CUES = 40


def path() -> str:
    return paths.store("MEMORY.md")


def load() -> list[Note]:
    return Draft().notes


def new(
    text: str, scope: str, source: str, *, topic: str = "", cues: list[str] | None = None
) -> Note:
    """Make a note from untrusted text."""
    if len(text) > NOTE_CHARS:
        raise CuecardError(f"a note holds at most {NOTE_CHARS:,} characters: split this one")
    if not (text := one_line(redact(text))):
        raise CuecardError("the note is empty")
    note_id = "n" + sha(f"{scope}\n{gist(text)}", 10)
    return Note(note_id, text, scope, redact(topic), source, clock.iso(), clean_cues(cues or []))


def cues_in(given: object) -> list[str]:
    """Read cues given as a list, or as one string with commas."""
    return given.split(",") if isinstance(given, str) else strings(given)


def clean_cues(cues: list[str]) -> list[str]:
    cleaned = (one_line(cue)[:80] for cue in redact("\n".join(cues[:_MOST_CUES])).split("\n"))
    return [cue for cue in dict.fromkeys(cleaned) if cue]


class Draft:
    """MEMORY.md as it is now, and the changes to make to it."""

    def __init__(self, by: str = "") -> None:
        self.stamp = files.stamp(path())
        text = files.read_text(path())
        self.lines = (text if text.strip() else registry.TEMPLATE).rstrip("\n").split("\n")
        self.notes = registry.parse(self.lines)
        self.names = scoping.assign(self.notes)
        self.live = {note.id: note for note in self.notes}
        self.records: list[Json] = []
        self.batch, self._by = os.urandom(6).hex(), by
        self._read = dict(self.live)
        self._by_gist = {(note.scope, gist(note.text)): note.id for note in self.notes}
        self._replaced: dict[str, list[str]] = {}
        self._added: dict[str, tuple[str, list[str]]] = {}

    def same_as(self, note: Note, scopes: list[str]) -> Note | None:
        found = (self._by_gist.get((scope, gist(note.text)), "") for scope in scopes)
        return next((self.live[known] for known in found if known in self.live), None)

    def add(
        self, note: Note, *, op: str = "add", lines: list[str] | None = None, **more: object
    ) -> None:
        while note.id in self.live:
            note.id = "n" + sha(note.id, 10)
        self._put(note, lines or [registry.render(note)])
        self._record(op, note, None, more)

    def replace(self, old: Note, note: Note, op: str, **more: object) -> None:
        """Put `note` in the place of `old`. With the same id it is an edit."""
        self._record(op, note, old, more)
        self._take(old)
        self._put(note, [registry.render(note)])

    def remove(self, old: Note, op: str, **more: object) -> None:
        self._record(op, None, old, more)
        self._take(old)

    def set_cues(self, note: Note, cues: list[str]) -> None:
        cued = dataclasses.replace(note, cues=cues)
        is_untouched = note.id in self._read and note.id not in self._replaced
        self._put(
            cued, registry.with_cues(self.lines, cued) if is_untouched else [registry.render(cued)]
        )

    def _put(self, note: Note, lines: list[str]) -> None:
        self.live[note.id] = note
        self._by_gist[note.scope, gist(note.text)] = note.id
        if note.id in self._read:
            self._replaced[note.id] = lines
        else:
            self._added[note.id] = (note.scope, lines)

    def _take(self, note: Note) -> None:
        del self.live[note.id]
        if not self._added.pop(note.id, None):
            self._replaced[note.id] = []

    def _record(self, op: str, note: Note | None, old: Note | None, more: Json) -> None:
        record = {"batch": self.batch, "at": clock.iso(), "op": op, "by": self._by, **more}
        if note:
            record["new"] = {**note.record(), "cues": []}
        if old:
            typed = [] if old.is_ours else self.lines[old.span[0] : old.span[1]]
            kept = {"text": redact(old.text), "lines": [redact(line) for line in typed]}
            record["old"] = {**old.record(), **kept}
        self.records.append(record)

    @property
    def is_changed(self) -> bool:
        return bool(self._replaced or self._added)

    def text(self) -> str:
        lines = list(self.lines)
        for note in reversed(self.notes):
            if note.id in self._replaced:
                lines[note.span[0] : note.span[1]] = self._replaced[note.id]
        by_scope: dict[str, list[str]] = {}
        for scope, added in self._added.values():
            by_scope.setdefault(scope, []).extend(added)
        known = project.known()
        for scope, added in by_scope.items():
            name = known[scope].name if scope in known else scope.removeprefix("name:")
            registry.insert(lines, scope, name, added)
        return "\n".join(registry.without_empty_projects(lines)) + "\n"


def change(by: str, edit: Callable[[Draft], T], *, then: Callable[[], object] | None = None) -> T:
    """Apply `edit` to the file as it is now, as one commit. `then` runs just before that."""
    store.prepare()
    with locks.lane("notes"):
        draft, result = _save(by, edit)
        if then:
            then()
        if draft.is_changed or then:
            summary.update(draft.records, list(draft.live.values()))
            versions.commit(f"{by.capitalize()}: {len(draft.records)} changed")
    note_index.refresh()
    return result


def _save(by: str, edit: Callable[[Draft], T]) -> tuple[Draft, T]:
    for _ in range(20):
        draft = Draft(by)
        history.recover(draft.notes)
        result = edit(draft)
        if not draft.is_changed:
            return draft, result
        history.announce(draft.records)
        # An editor takes no lock. If it saved meanwhile, start again from its text.
        if files.write(path(), draft.text(), unless_changed=draft.stamp):
            history.confirm(draft.records)
            return draft, result
    raise CuecardError(f"{path()} keeps changing: close what is writing to it and try again")


def remember(notes: list[Note], scopes: list[str], by: str) -> list[Note]:
    """Add notes. One that is there already is kept, with any new cues or standing."""

    def edit(draft: Draft) -> list[Note]:
        return [_remember(draft, note, scopes) for note in notes]

    return change(by, edit)


def _remember(draft: Draft, note: Note, scopes: list[str]) -> Note:
    own = [note.scope] if note.scope == project.GLOBAL else scopes[1:]
    known = draft.same_as(note, own)
    if not known:
        draft.add(note)
        return note
    cues = clean_cues(known.cues + note.cues)
    if note.always and not known.always:
        draft.replace(known, dataclasses.replace(note, id=known.id, cues=cues), "update")
    elif cues != known.cues:
        draft.set_cues(known, cues)
    return draft.live[known.id]


def find(draft: Draft, note_id: str, scopes: list[str] | None = None) -> Note:
    note = draft.live.get(note_id)
    if not note or (scopes is not None and note.scope not in scopes):
        raise unknown(note_id)
    return note


def unknown(note_id: str) -> CuecardError:
    return CuecardError(f"no note has the id {one_line(note_id)[:40]!r}: `cuecard list` shows them")


def rewrite(note_id: str, text: str) -> None:
    def edit(draft: Draft) -> None:
        old = find(draft, note_id)
        worded = new(text, old.scope, old.source).text
        draft.replace(old, dataclasses.replace(old, text=worded, is_ours=True), "update")

    change("edit", edit)
