"""The user's word on a note that waits for review. Each returns its batch, for undoing."""

from __future__ import annotations

from cuecard.model.changes import Change
from cuecard.model.notes import Standing
from cuecard.notes import notebook
from cuecard.notes.drafts import Draft


def drop(note_id: str) -> str:
    """Its turn stays in sight: it was no rule, but it was said."""

    def edit(draft: Draft) -> str:
        draft.remove(draft.find(note_id), Change(op="drop"))
        return draft.batch

    return notebook.change("review", edit)


def overturn(note_id: str, standing: Standing) -> str:
    """Put a note in force in the place of those that it disagrees with."""

    def edit(draft: Draft) -> str:
        old = draft.find(note_id)
        for name in old.against:
            if rival := draft.get(name):
                draft.remove(rival, Change(op="supersede"))
        notebook.settle(draft, old, old.replace(standing=standing))
        return draft.batch

    return notebook.change("review", edit)
