"""The notes that a tool call can bring up.

Each line of their tables is a key, a tab and a note. `trigger_writing.py` writes them.
"""

from __future__ import annotations

from cuecard.base import files, jsontext
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.notes.index import tables

_FEWEST_WORDS = 3  # In a row, that a note and an error have in common.
_MOST_FOUND = 20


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
    """Return the notes that name a file of the project, or else its folder."""
    if not (file and (table := _table("files"))):
        return []
    parts = file.split("/")
    names = ["/".join(parts[start:]) for start in range(len(parts))]
    # A note on `src/` is not about everything beneath it.
    depths = [depth for depth in range(len(parts) - 1, 0, -1) if depth > 1 or len(parts) == 2]
    names += ["/".join(parts[:depth]) + "/" for depth in depths]
    names += [folder + "/" for folder in parts[-2:-1]]
    return [trigger_in(row) for name in names for row in _holding(table, f"\n{name}\t")]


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
