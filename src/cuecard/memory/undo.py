"""Reversing the last change to the notes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import strings
from cuecard.memory import history, notes, registry

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def undo(scopes: list[str]) -> list[Json]:
    """Reverse the latest batch that touched these scopes; return what that changed."""

    def edit(draft: notes.Draft) -> list[Json]:
        for batch in _batches(scopes):
            for record in reversed(batch):
                _reverse(draft, record)
            if draft.records:
                return draft.records
        raise CuecardError("there is nothing to undo in this project")

    return notes.change("undo", edit)


def _batches(scopes: list[str]) -> list[list[Json]]:
    records = history.read()
    undone = {record.get("undoes") for record in records}
    batches: dict[str, list[Json]] = {}
    for record in records:
        if record["op"] != "undo" and record["batch"] not in undone:
            batches.setdefault(record["batch"], []).append(record)
    return [
        batch
        for batch in reversed(batches.values())
        if any((record["new"] or record["old"]).get("scope") in scopes for record in batch)
    ]


def _reverse(draft: notes.Draft, record: Json) -> None:
    new, old, undoes = record["new"], record["old"], record["batch"]
    current = draft.live.get(new.get("id"))
    if current and current.text != new.get("text"):
        return  # It was edited by hand since, and that stands.
    if current:
        draft.remove(current, "undo", undoes=undoes)
    if old.get("text") and old["id"] not in draft.live:
        lines = strings(old.get("lines"))
        draft.add(registry.from_record(old), op="undo", lines=lines, undoes=undoes)
