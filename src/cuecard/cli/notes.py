"""`remember`, `list`, `why` and `undo`."""

from __future__ import annotations

import re
import sys
from argparse import Namespace

from cuecard.cli import output
from cuecard.core import files, jsontext, store
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_str
from cuecard.core.project import GLOBAL
from cuecard.core.redact import redact
from cuecard.core.text import count, one_line
from cuecard.memory import evidence, notes, registry, undo

_LISTED = ("id", "text", "scope", "topic", "always", "source", "date", "session", "turns", "cues")


def remember(args: Namespace) -> None:
    if args.stdin == bool(args.text):
        raise CuecardError("give the note's text, or --stdin, but not both")
    store.prepare()
    place = output.here()
    scope, topic = GLOBAL if args.everywhere else place.tag, registry.ALWAYS * args.always
    if args.stdin:
        new = _read_lines(scope, topic)
    else:
        new = [
            notes.new(
                " ".join(args.text), scope, "user", topic=topic, cues=notes.cues_in(args.cues)
            )
        ]
    saved = notes.remember(new, place.scopes, "remember")
    what = count(len(saved), "note") if args.stdin else saved[0].id
    output.say(f"Remembered {what}, for {'every project' if args.everywhere else place.name}.")


def _read_lines(scope: str, topic: str) -> list[registry.Note]:
    found = []
    for number, line in enumerate(re.split("\r\n?|\n", files.decode(sys.stdin.buffer.read())), 1):
        record = jsontext.object_in(line)
        cues = notes.cues_in(record.get("cues"))
        try:
            if as_str(record.get("text")):
                found.append(notes.new(record["text"], scope, "user", topic=topic, cues=cues))
            elif line.strip():
                raise CuecardError('expected {"text": "...", "cues": [...]}')
        except CuecardError as error:
            raise CuecardError(
                f"standard input, line {number}: {error}; nothing was saved"
            ) from error
    return found


def show(args: Namespace) -> None:
    place = output.here()
    scopes = place.scopes
    listed = [
        {
            **{key: getattr(note, key) for key in _LISTED},
            "text": redact(note.text),
            "scope": GLOBAL if note.scope == GLOBAL else place.tag,
        }
        for note in notes.load()
        if note.scope in scopes
    ]
    if args.json:
        output.as_json(listed)
        return
    for note in listed:
        marks = ", ".join(
            filter(None, ("rule" * note["always"], "global" * (note["scope"] == GLOBAL)))
        )
        output.say(f"[{marks}] " * bool(marks) + note["text"], label=note["id"], style="dim")
    if not listed:
        output.tell(f'No notes for {place.name} yet. Try: cuecard remember "..."')


def why(args: Namespace) -> None:
    found = evidence.why(args.id)
    if args.json:
        output.as_json(found)
        return
    rows = [("removed" if found["removed"] else "note", found["text"] or "(erased)")]
    rows += [(key, found.get(key, "")) for key in ("scope", "source", "date", "quote")]
    rows += [("chat", found["session"]), *(("replaced", text) for text in found["replaced"])]
    rows += [
        ("turn", f"{t['id']} ({t['host']}, {t['date'][:10]}): {one_line(t['user'])}")
        for t in found["evidence"]
    ]
    rows += [
        ("history", f"{change['at'][:10]} {change['op']} ({change['by']})")
        for change in found["history"]
    ]
    output.table([row for row in rows if row[1]])


def reverse(args: Namespace) -> None:
    records = undo.undo(output.here().scopes)
    for record in records[:20]:
        output.say(
            (record.get("new") or record["old"])["text"],
            label="restored" if "new" in record else "removed",
        )
    if records[20:]:
        output.say(f"and {len(records) - 20:,} more")
