"""Reversing the last change to the notes."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.model import Change
from cuecard.notes import history, notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.notes.drafts import Draft


def undo(scopes: list[str]) -> list[Change]:
    """Reverse the latest batch that touched these scopes; return what that changed."""

    def edit(draft: Draft) -> list[Change]:
        for batch in _batches(scopes):
            for change in reversed(batch):
                _reverse(draft, change)
            if draft.changes:
                return draft.changes
        raise CuecardError("there is nothing to undo in this project")

    return notebook.change("undo", edit)


def _batches(scopes: list[str]) -> list[list[Change]]:
    """Return the batches that still stand, the latest first."""
    changes = history.read()
    undone = {change.undoes for change in changes}
    batches: dict[str, list[Change]] = {}
    ours = set()
    for change in changes:
        if change.op != "undo" and change.by != history.UPGRADE and change.batch not in undone:
            batches.setdefault(change.batch, []).append(change)
            note = change.new or change.old
            if note and note.scope in scopes:
                ours.add(change.batch)
    return [batches[name] for name in reversed(batches) if name in ours]


def _reverse(draft: Draft, change: Change) -> None:
    why = Change(op="undo", undoes=change.batch)
    if change.new and (current := draft.live.get(change.new.id)):
        if current.text != change.new.text:
            return  # It was edited by hand since, and that stands.
        draft.remove(current, why)
    if change.old and change.old.text and change.old.id not in draft.live:
        draft.add(change.old, why)
