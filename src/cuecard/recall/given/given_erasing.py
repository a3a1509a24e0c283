"""Keeping what was forgotten out of the log of what prompts were given, and the tally."""

from __future__ import annotations

from cuecard.base import record_files
from cuecard.model.erasures import Erasure
from cuecard.notes import history, notebook, sayings
from cuecard.recall.given.given_log import Given, read
from cuecard.recall.given.tally import Entry
from cuecard.store import layout


def visible() -> list[Given]:
    """Return the entries, less the notes that were forgotten, which `undo` may yet bring back."""
    removals = history.gone(history.read(), notebook.load())
    gone = [removal.note for removal in removals if removal.op == "forget"]
    said_in = {turn for note in gone for turn in note.turns}
    erasure = Erasure(notes={note.id for note in gone}, removed=gone, turns=said_in)
    entries = [_without(entry, erasure) for entry in read()] if gone else read()
    for entry in entries:
        said = [note.text for note in gone if note.session == entry.session]
        entry.prompt = sayings.without(entry.prompt, said)
    return entries


def _without(entry: Given, erasure: Erasure) -> Given:
    kept = [
        line for line in entry.text.split("\n") if not erasure.is_quoted_in(line, entry.project)
    ]
    return entry.replace(text="\n".join(kept))


def erase(erasure: Erasure) -> None:
    def stays(entry: Given) -> bool:
        if entry.session in erasure.touched_sessions or "" < entry.at < erasure.before:
            return False
        return not erasure.takes_chat(entry.session, entry.project)

    for path in layout.GIVEN.listing():
        entries = filter(stays, record_files.read_lines(Given, path))
        record_files.write_lines(path, [_without(entry, erasure) for entry in entries])
    for path in layout.TALLY.listing():
        counted = record_files.read_lines(Entry, path)
        kept = [one for one in counted if not erasure.takes_chat(one.session, one.project)]
        if kept != counted:
            record_files.write_lines(path, kept)
