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

Row = tuple[str, str, str]  # A table, a key in it, and a `Trigger` as JSON.

_TEXT_CHARS = 600
# A cue with no space that has a slash, a star or a file's ending.
_PATH = re.compile(r"\S*[/*]\S*|\S*\.[A-Za-z]\w*")
_TELLS_OF_ERROR = re.compile(
    r"""(?i)error|fail|fatal|exception|cannot|not found|denied|refused|["`“]"""
)


def path_cues(note: Note) -> list[str]:
    return [redact(cue) for cue in note.cues if _PATH.fullmatch(cue)]


def _file_keys(note: Note) -> list[str]:
    named = unique(cue.lower().removeprefix("./").strip("/") for cue in path_cues(note))
    return [PATTERN + name if "*" in name else name for name in named]


def rows_of(note: Note) -> list[Row]:
    """Return what a note adds to the tables. That is slow to work out, so the index keeps it."""
    if note.is_rule:
        keys = [("guards", f"shell {one_line(guard)}") for guard in note.guards]
        keys += [("guards", f"edit {one_line(guard)}") for guard in note.guard_paths]
    else:  # A rule has routes of its own.
        keys = [("files", key) for key in _file_keys(note)]
    if _TELLS_OF_ERROR.search(note.text):
        keys.append(("errors", f" {error_lines.plain(redact(note.text))} "))
    if not keys:
        return []
    trigger = Trigger(id=note.id, scope=note.scope, text=clip(redact(note.text), _TEXT_CHARS))
    return [(kind, key, record_files.line_of(trigger)) for kind, key in keys]


def write(rows: list[Row], rules: list[Note], stamp: str) -> None:
    for table in ("guards", "files", "errors"):
        if found := [f"\n{key}\t{trigger}" for kind, key, trigger in rows if kind == table]:
            files.write(tables.path(table), "".join(found), durable=False)
        else:
            files.remove(tables.path(table))
    file_keys = [key for kind, key, _ in rows if kind == "files"]
    late = rules if opening_table.may_overflow(rules) else []
    gates.write(rules, file_keys, [redact(cue) for rule in late for cue in rule.cues])
    files.write(tables.path("stamp"), stamp, durable=False)
    gates.vouch()
