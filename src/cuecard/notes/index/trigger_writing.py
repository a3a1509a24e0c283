"""Finding the guards, the files and the errors in notes, for `triggers.py`."""

from __future__ import annotations

import re

from cuecard.base import files, record_files
from cuecard.base.redact import redact
from cuecard.base.text import clip, one_line, unique
from cuecard.model.notes import Note
from cuecard.notes.index import gates, opening_table, tables
from cuecard.notes.index.triggers import PATTERN, Trigger
from cuecard.pitfalls import error_lines

_TEXT_CHARS = 600
# A cue with no space that has a slash, a star or a file's ending.
_PATH = re.compile(r"\S*[/*]\S*|\S*\.[A-Za-z]\w*")
_TELLS_OF_ERROR = re.compile(
    r"""(?i)error|fail|fatal|exception|cannot|not found|denied|refused|["`“]"""
)


def _row(key: str, note: Note) -> str:
    trigger = Trigger(id=note.id, scope=note.scope, text=clip(redact(note.text), _TEXT_CHARS))
    return f"\n{key}\t{record_files.line_of(trigger)}"


def path_cues(note: Note) -> list[str]:
    return [redact(cue) for cue in note.cues if _PATH.fullmatch(cue)]


def _file_keys(note: Note) -> list[str]:
    named = unique(cue.lower().removeprefix("./").strip("/") for cue in path_cues(note))
    return [PATTERN + name if "*" in name else name for name in named]


def write(notes: list[Note], stamp: str) -> None:
    rows: dict[str, list[str]] = {"guards": [], "files": [], "errors": []}
    for note in reversed(notes):
        if note.is_rule:
            rows["guards"] += [_row(f"shell {one_line(guard)}", note) for guard in note.guards]
            rows["guards"] += [_row(f"edit {one_line(guard)}", note) for guard in note.guard_paths]
        else:  # A rule has routes of its own.
            rows["files"] += [_row(key, note) for key in _file_keys(note)]
        if _TELLS_OF_ERROR.search(note.text):
            rows["errors"].append(_row(f" {error_lines.plain(redact(note.text))} ", note))
    for kind, found in rows.items():
        if found:
            files.write(tables.path(kind), "".join(found), durable=False)
        else:
            files.remove(tables.path(kind))
    rules = [note for note in notes if note.is_rule]
    file_keys = [key for note in notes if not note.is_rule for key in _file_keys(note)]
    late = rules if opening_table.may_overflow(rules) else []
    gates.write(rules, file_keys, [redact(cue) for rule in late for cue in rule.cues])
    files.write(tables.path("stamp"), stamp, durable=False)
    gates.vouch()
