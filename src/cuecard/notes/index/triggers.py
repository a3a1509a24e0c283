"""The notes that a tool call can bring up.

Each line of their tables is a key, a tab and a note. `trigger_writing.py` writes them.
"""

from __future__ import annotations

from cuecard.base import files, jsontext, paths
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.notes.index import tables

_FEWEST_WORDS = 3  # In a row, that a note and an error have in common.
_MOST_FOUND = 20
PATTERN = "like "  # Before a key of the files' table that has a wildcard.


class Trigger(Record):
    id: str = ""
    scope: str = ""
    text: str = ""


def _table(kind: str) -> str:
    tables.refresh()
    return files.read_bytes(tables.path(kind)).decode("utf-8", "replace")


def trigger_in(row: str) -> Trigger:
    return Trigger.from_json(jsontext.object_in(row.partition("\t")[2]))


def rows(kind: str) -> list[str]:
    return _table(kind).split("\n")[1:]


def _holding(table: str, text: str) -> list[str]:
    """Return the rows whose key holds this text."""
    found: list[str] = []
    at = table.find(text)
    while at >= 0 and len(found) < _MOST_FOUND:
        start = table.rfind("\n", 0, at + 1) + 1
        end = table.find("\n", at + 1)
        end = end if end >= 0 else len(table)
        if "\t" not in table[start:at]:
            found.append(table[start:end])
        at = table.find(text, end)
    return found


def naming(file: str) -> list[Trigger]:
    """Return the notes with a cue that is this file, a folder above it, or a pattern for it."""
    if not (file and (table := _table("files"))):
        return []
    parts = file.lower().split("/")
    ends = range(len(parts), 0, -1)
    names = ["/".join(parts[start:end]) for end in ends for start in range(end)]
    found = [row for name in names for row in _holding(table, f"\n{name}\t")]
    for rest in table.split("\n" + PATTERN)[1:]:
        row = rest.partition("\n")[0]
        pattern = row.partition("\t")[0]
        if paths.matches(pattern, file.lower()) or paths.matches(f"*/{pattern}", file.lower()):
            found.append(row)
    return list(map(trigger_in, found))


def quoting(output: str) -> list[Trigger]:
    """Return the notes that quote most of one of an error's lines."""
    if not (table := _table("errors")):
        return []
    from cuecard.pitfalls import error_lines

    found = []
    for line in error_lines.lines(output):
        words = error_lines.plain(line).split()
        length = max(_FEWEST_WORDS, (len(words) + 1) // 2)
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            if error_lines.is_particular(run):
                found += _holding(table, f" {' '.join(run)} ")
    return [trigger_in(row) for row in unique(found)]
