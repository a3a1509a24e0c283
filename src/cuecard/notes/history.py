"""The journal of every change to a note, for `why` and `undo`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence

from cuecard.base import clock, files, jsontext, record_files
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.model.changes import Change
from cuecard.model.erasures import Erasure
from cuecard.model.notes import Note
from cuecard.notes.sayings import Hidden
from cuecard.notes.skimming import Entry
from cuecard.store import layout, locks

BY_HAND = "hand"
UPGRADE = "upgrade"  # Who made a change that the user did not ask for, and `undo` passes over.
_NOTE_ID = re.compile(r'"id": ?"([^"]*)"')  # Inside a JSON string, those quotes would be escaped.


class _Pending(Record):
    records: list[Change] = []


class Removal(Record):
    note: Note
    op: str
    at: str = ""
    by: str = ""
    quote: str = ""


def read(holding: str = "") -> list[Change]:
    return _whole(record_files.read_lines(Change, layout.HISTORY.path(), holding))


def read_except(note_ids: set[str]) -> list[Change]:
    """Leave out the changes to these notes alone. Not decoding those saves most of the time."""
    text = files.read_text(layout.HISTORY.path()) + "\n"
    others = (found.start() for found in _NOTE_ID.finditer(text) if found[1] not in note_ids)
    starts = sorted({text.rfind("\n", 0, at) + 1 for at in others})
    lines = (text[start : text.index("\n", start)] for start in starts)
    return _whole([Change.from_json(jsontext.object_in(line)) for line in lines])


def _whole(changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.op and change.batch]


def announce(changes: list[Change]) -> None:
    """Write ahead, so that a crash beside the write of MEMORY.md leaves no gap in history."""
    record_files.write(layout.PENDING_HISTORY.path(), _Pending(records=changes), durable=True)


def confirm(changes: list[Change]) -> None:
    record_files.append(layout.HISTORY.path(), changes)
    files.remove(layout.PENDING_HISTORY.path())


def recover(notes: Sequence[Entry]) -> None:
    """Record the announced changes that did reach the file."""
    if not os.path.exists(layout.PENDING_HISTORY.path()):
        return
    texts = {note.id: note.text for note in notes}
    logged = {change.batch for change in read()}

    def happened(change: Change) -> bool:
        if change.new:
            text = texts.get(change.new.id)
            return text is not None and change.new.text in (text, redact(text))
        return bool(change.old and change.old.id not in texts)

    pending = record_files.read(_Pending, layout.PENDING_HISTORY.path()).records
    confirm([change for change in pending if change.batch not in logged and happened(change)])


def gone(changes: list[Change], notes: Sequence[Entry]) -> list[Removal]:
    """List the notes that are no longer there."""
    live = {note.id for note in notes}
    last: dict[str, Removal] = {}
    ended_by: dict[tuple[str, str], Removal] = {}  # By the batch that brought it back, and its id.
    quotes: dict[str, str] = {}
    for change in changes:
        if change.new and change.quote:
            quotes[change.new.id] = change.quote
        if change.old and change.old.id not in live:
            removal = Removal(note=change.old, op=change.op, at=change.at, by=change.by)
            # To undo its return is to remove it again for the same reason.
            earlier = ended_by.get((change.undoes, change.old.id))
            last[change.old.id] = earlier.replace(note=change.old) if earlier else removal
        if change.new and change.new.id not in live:
            before = last.get(change.new.id)
            if before and before.at and not change.old:
                ended_by[change.batch, change.new.id] = before
            # A note that was added and is gone without a record was deleted by hand.
            last[change.new.id] = Removal(note=change.new, op="forget")
    return [removal.replace(quote=quotes.get(name, "")) for name, removal in last.items()]


def removed(notes: Sequence[Entry]) -> list[Removal]:
    """List the notes that the journal has, and that are not among these."""
    return gone(read_except({note.id for note in notes}), notes)


def hidden(removals: list[Removal], notes: list[Note]) -> Hidden:
    """Return the words of forgotten and superseded notes, by the turns that said them."""
    in_use = {turn for note in notes for turn in note.turns}
    found: Hidden = {}
    for removal in removals:
        said = unique([removal.note.text, removal.quote]) or [""]
        for turn in removal.note.turns:
            if removal.op == "forget" or (removal.op == "supersede" and turn not in in_use):
                found.setdefault(turn, []).extend(said)
    return found


def merge(others: list[Change]) -> None:
    """Put another store's changes before our own, less those to notes that we have erased."""

    def identity(change: Change) -> tuple[str, ...]:
        return (
            change.batch,
            change.kind,
            *(note.id if note else "" for note in (change.new, change.old)),
        )

    own = read()
    known = set(map(identity, own))
    erased = {change.old.id for change in own if change.old and not change.old.text}
    new = [
        change
        for change in others
        if identity(change) not in known and not (change.new and change.new.id in erased)
    ]
    if new:
        record_files.write_lines(layout.HISTORY.path(), new + own)


def note_deletions(notes: Sequence[Entry], last_saved: Callable[[], list[Note]]) -> None:
    """Record the notes that have left the file without us, so that `undo` can bring them back."""
    removals = removed(notes)
    missing = {one.note.id: one.note for one in removals if not one.at and one.note.text}
    is_file_gone = not os.path.exists(layout.NOTES.path())
    if not (missing or is_file_gone):
        return
    for note in last_saved():  # That has their cues, and notes that were only ever typed.
        if note.id in missing or is_file_gone:
            missing[note.id] = note
    recorded = {one.note.id for one in removals if one.at}
    why = Change(batch=os.urandom(6).hex(), at=clock.iso(), op="forget", by=BY_HAND)
    if changes := [why.replace(old=note) for name, note in missing.items() if name not in recorded]:
        record_files.append(layout.HISTORY.path(), changes)


def erase(erasure: Erasure) -> None:
    """Take the text out of the journal, leaving ids as tombstones."""

    def bare(note: Note | None) -> Note | None:
        if note and erasure.takes_note(note):
            return Note(id=note.id, scope=note.scope, turns=note.turns)
        return note

    with locks.lane("notes"):
        changes = read()
        for change in changes:
            new = bare(change.new)
            old = bare(change.old)
            if new is not change.new or old is not change.old:
                change.new = new
                change.old = old
                change.quote = ""
        record_files.write_lines(layout.HISTORY.path(), changes)
