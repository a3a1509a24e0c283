"""Finding the guards, the files and the errors in notes, for `triggers.py`."""

from __future__ import annotations

import re

from cuecard.base import files, record_files
from cuecard.base.redact import redact
from cuecard.base.text import clip, one_line, unique
from cuecard.model.notes import Note
from cuecard.notes.index import tables
from cuecard.notes.index.triggers import Trigger
from cuecard.pitfalls import error_lines

_TEXT_CHARS = 600
_FILE = re.compile(
    r"(?<![\w:/.@-])(?:\./)?((?:[\w.@-]+/)+[\w.@-]*|[\w.-]*\w\.[a-z]{1,6}|\w+file)(?![\w/])"
)
_FOLDER = re.compile(r"(?i)\b([\w.-]+)`? (?:folder|directory)\b")
_TELLS_OF_ERROR = re.compile(
    r"""(?i)error|fail|fatal|exception|cannot|not found|denied|refused|["`“]"""
)


def _row(key: str, note: Note) -> str:
    trigger = Trigger(id=note.id, scope=note.scope, text=clip(redact(note.text), _TEXT_CHARS))
    return f"\n{key}\t{record_files.line_of(trigger)}"


def _names(text: str) -> list[str]:
    names = [name.rstrip(".") for name in _FILE.findall(text)]
    # `packages/web` may be a folder, though it has no slash at its end.
    folders = [name for name in names if "/" in name and "." not in name.rpartition("/")[2]]
    return unique(names + [name.rstrip("/") + "/" for name in folders + _FOLDER.findall(text)])


def write(notes: list[Note], stamp: str) -> None:
    rows: dict[str, list[str]] = {"guards": [], "files": [], "errors": []}
    for note in reversed(notes):
        if note.is_rule:
            rows["guards"] += [_row(f"shell {one_line(guard)}", note) for guard in note.guards]
            rows["guards"] += [_row(f"edit {one_line(guard)}", note) for guard in note.guard_paths]
        if _names(note.text):  # Most name none, and are spared the redaction.
            rows["files"] += [_row(name, note) for name in _names(redact(note.text))]
        if _TELLS_OF_ERROR.search(note.text):
            rows["errors"].append(_row(f" {error_lines.plain(redact(note.text))} ", note))
    for kind, found in rows.items():
        if found:
            files.write(tables.path(kind), "".join(found), durable=False)
        else:
            files.remove(tables.path(kind))
    files.write(tables.path("stamp"), stamp, durable=False)
    tables.renew_markers()
