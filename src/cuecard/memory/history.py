"""Every change to a note, for `why` and `undo`. A removal's record is also its tombstone.

A record has `batch`, `at`, `op`, `by`, and the `new` and `old` note where there is one.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cuecard.core import files, jsontext, paths
from cuecard.core.jsontext import as_dict, dicts, strings

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.memory.registry import Note


def path() -> str:
    return paths.store("journal", "history.jsonl")


def _pending() -> str:
    return paths.store("journal", "pending.json")


def read() -> list[Json]:
    return [
        {**record, "new": as_dict(record.get("new")), "old": as_dict(record.get("old"))}
        for record in files.read_records(path())
        if isinstance(record.get("op"), str) and isinstance(record.get("batch"), str)
    ]


def announce(records: list[Json]) -> None:
    """Write ahead, so that a crash beside the write of MEMORY.md leaves no gap in history."""
    files.write_state(_pending(), {"records": records}, durable=True)


def confirm(records: list[Json]) -> None:
    files.append(path(), [jsontext.dumps(record) for record in records])
    files.remove(_pending())


def recover(notes: list[Note]) -> None:
    """Record the announced changes that did reach the file."""
    if not os.path.exists(_pending()):
        return
    texts = {note.id: note.text for note in notes}
    logged = {record["batch"] for record in read()}

    def happened(record: Json) -> bool:
        new, old = as_dict(record.get("new")), as_dict(record.get("old"))
        return texts.get(new["id"]) == new["text"] if new else old.get("id") not in texts

    pending = dicts(files.read_state(_pending()).get("records"))
    confirm(
        [record for record in pending if record.get("batch") not in logged and happened(record)]
    )


def gone(records: list[Json], notes: list[Note]) -> list[Json]:
    """List the notes that are no longer there, each with the `op` that removed it."""
    last: dict[str, Json] = {}
    for record in records:
        # A note that was added and is gone without a record was deleted by hand.
        for note, op in ((record["old"], record["op"]), (record["new"], "forget")):
            if "id" in note:
                last[note["id"]] = {**note, "op": op}
    live = {note.id for note in notes}
    return [note for note in last.values() if note["id"] not in live]


def hidden_turns(removed: list[Json], notes: list[Note]) -> set[str]:
    """Return the evidence of forgotten notes, and what only superseded ones rested on."""

    def evidence(op: str) -> set[str]:
        return {turn for note in removed if note["op"] == op for turn in strings(note.get("turns"))}

    in_use = {turn for note in notes for turn in note.turns}
    return evidence("forget") | (evidence("supersede") - in_use)
