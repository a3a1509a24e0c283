"""The record of what each note cites that its repository was seen to have."""

from __future__ import annotations

from cuecard.base import files, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.model.erasures import Erasure
from cuecard.notes.citations.marks import Marks
from cuecard.store import layout, locks


class Sighting(Record):
    written: str = ""
    branch: str = ""  # The one that must lose it.
    is_gone: bool = False


class Sightings(Record):
    """Of one project."""

    by_note: dict[str, dict[str, Sighting]] = {}  # Then by the name's key.
    stamp: str = ""  # Of the branches and the notes, at the last check.
    clone: str = ""
    newest: int = 0  # When the last commit of that clone's main branch was made.
    answers: dict[str, list[str]] = {}  # What each commit had, by a hash of the question.


def lock() -> locks.Lock:
    return locks.lane("citations", wait=600)


def _path(tag: str) -> str:
    return layout.CITATIONS.path(sha(tag, 16) + ".json")


def read(tag: str) -> Sightings:
    return record_files.read(Sightings, _path(tag))


def save(tag: str, seen: Sightings) -> None:
    record_files.write(_path(tag), seen)
    _write_marks()


def _every() -> dict[str, Sightings]:
    return {path: record_files.read(Sightings, path) for path in layout.CITATIONS.listing(".json")}


def _write_marks() -> None:
    marks = Marks()
    for seen in _every().values():
        for note_id, cited in seen.by_note.items():
            if gone := [one.written for one in cited.values() if one.is_gone]:
                marks.by_note[note_id] = gone
    if marks.by_note:
        record_files.write(layout.MISSING.path(), marks)
    else:
        files.remove(layout.MISSING.path())


def keep(note_id: str) -> None:
    """The user wants the note all the same. What is gone now counts as never seen."""
    with lock():
        for path, seen in _every().items():
            if cited := seen.by_note.get(note_id):
                seen.by_note[note_id] = {key: one for key, one in cited.items() if not one.is_gone}
                record_files.write(path, seen)
        _write_marks()


def erase(erasure: Erasure) -> None:
    with lock():
        for tag in erasure.projects:
            files.remove(_path(tag))
        for path, seen in _every().items():
            kept = {name: one for name, one in seen.by_note.items() if name not in erasure.notes}
            record_files.write(path, seen.replace(by_note=kept, answers={}, stamp=""))
        _write_marks()
