"""Walking back through the changes to the notes, and forward again."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import history, notebook
from cuecard.notes.drafts import Draft

Batch = list["Change"]


def _stacks(scopes: list[str]) -> tuple[list[Batch], list[Batch]]:
    """Return the batches that touched these scopes and stand, and those that were undone."""
    batches: dict[str, Batch] = {}
    for change in history.read():
        batches.setdefault(change.batch, []).append(change)
    done: dict[str, Batch] = {}
    undone: dict[str, Batch] = {}
    for name, batch in batches.items():
        first = batch[0]
        notes = [note for change in batch for note in (change.new, change.old) if note]
        if first.by == history.UPGRADE:
            continue
        if first.undoes in done:
            undone[first.undoes] = done.pop(first.undoes)
        elif not first.undoes and any(note.scope in scopes for note in notes):
            done[name] = batch
            if not undone.pop(first.redoes, None):
                undone.clear()
    return list(done.values()), list(undone.values())


def last_change_at(scopes: list[str]) -> str:
    """Return when the batch that `undo` would reverse was made."""
    done, _ = _stacks(scopes)
    return done[-1][0].at if done else ""


def undo(scopes: list[str]) -> list[Change]:
    """Reverse the latest batch that touched these scopes; return what that changed."""

    def edit(draft: Draft) -> list[Change]:
        done, _ = _stacks(scopes)
        if not done:
            raise CuecardError("there is nothing to undo in this project")
        return _reverse(draft, done[-1])

    return notebook.change("undo", edit)


def undo_batch(name: str) -> None:
    """Reverse one batch, be it the latest or not."""

    def edit(draft: Draft) -> None:
        changes = history.read()
        batch = [change for change in changes if change.batch == name]
        if not batch or any(change.undoes == name for change in changes):
            raise CuecardError("that change has been undone already")
        _reverse(draft, batch)

    notebook.change("undo", edit)


def _reverse(draft: Draft, batch: Batch) -> list[Change]:
    for change in reversed(batch):
        _move(draft, change.new, change.old, Change(op="undo", undoes=change.batch))
    return draft.changes


def redo(scopes: list[str]) -> list[Change]:
    def edit(draft: Draft) -> list[Change]:
        _, undone = _stacks(scopes)
        if not undone:
            raise CuecardError("there is nothing to redo in this project")
        taken = {
            c.old.id: c.old for c in history.read() if c.old and c.undoes == undone[-1][0].batch
        }
        for change in undone[-1]:
            new = change.new and taken.get(change.new.id, change.new)  # That copy has its cues.
            _move(draft, change.old, new, change.replace(new=None, old=None, redoes=change.batch))
        return draft.changes

    return notebook.change("redo", edit)


def _move(draft: Draft, now: Note | None, wanted: Note | None, why: Change) -> None:
    """Put `wanted` in the place of `now`, or say why that cannot be done."""
    if any(note and not note.text for note in (now, wanted)):
        raise CuecardError("the change before was to a note that is erased, and erasing is final")
    current = draft.live.get(now.id) if now else None
    if now and not (current and redact(current.text) == now.text):
        raise CuecardError(f"the note {now.id} was changed since, by hand or from another project")
    if wanted and wanted.id in draft.live and draft.live[wanted.id] is not current:
        current = current or draft.live[wanted.id]  # It was typed in again.
        wanted = wanted if current.id == wanted.id else None
    if current and wanted:
        draft.replace(current, wanted, why)
    elif current:
        # Forgetting it again hides the same turns.
        draft.remove(current.replace(turns=now.turns) if now else current, why)
    elif wanted:
        draft.add(wanted, why)
