"""Walking back through the changes to the notes, and forward again."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import clip, unique
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import history, markdown, notebook
from cuecard.notes.drafts import Draft

Batch = list["Change"]
_NAMED_CHARS = 60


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


def undo_batch(name: str) -> list[Change]:
    """Reverse one batch, be it the latest or not, unless that would overwrite a later change."""

    def edit(draft: Draft) -> list[Change]:
        changes = history.read(holding=name)
        batch = [change for change in changes if change.batch == name]
        if not batch or any(change.undoes == name for change in changes):
            raise CuecardError("that change has been undone already")
        for change in batch:
            _require_as_left(draft, change)
        return _reverse(draft, batch)

    return notebook.change("undo", edit)


def _require_as_left(draft: Draft, change: Change) -> None:
    new = change.new
    old = change.old
    if new and new.text:
        current = draft.get(new.id)
        if not current:
            raise CuecardError(f"{_named(new)} has been removed or reworded since")
        if _settings(current) != _settings(new):
            raise CuecardError(f"{_named(current)} has been changed since")
    if old and old.text:
        is_moved = bool(new and new.scope != old.scope)
        twin = draft.same_as(old, [old.scope])
        again = twin if twin and is_moved else draft.get(old.id) or twin
        if again and not (new and again.id == new.id):
            raise CuecardError(f"{_named(again)} has been added again since")


def _settings(note: Note) -> tuple[object, ...]:
    label = note.label or markdown.NO_TOPIC
    return redact(note.text), label, note.scope, note.guards, note.guard_paths


def _named(note: Note) -> str:
    return f"the note “{clip(redact(note.text), _NAMED_CHARS)}”"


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
    current = draft.get(now.id) if now else None
    if now and not (current and redact(current.text) == now.text):
        raise CuecardError(f"the note {now.id} was changed since, by hand or from another project")
    if wanted and (again := draft.get(wanted.id)) and again is not current:
        current = current or again  # It was typed in again.
        wanted = wanted if current.id == wanted.id else None
    if current and wanted:
        draft.replace(current, _with_the_rest_of(current, now, wanted), why)
    elif current:
        # Forgetting it again hides the same turns.
        draft.remove(current.replace(turns=now.turns) if now else current, why)
    elif wanted:
        draft.add(wanted, why)


def _with_the_rest_of(current: Note, now: Note | None, wanted: Note) -> Note:
    """Keep what the journal lacks: later changes to the cues, and a secret typed by hand."""
    recorded = now.cues if now else []
    added = [cue for cue in current.cues if cue not in recorded]
    kept = [cue for cue in wanted.cues if cue in current.cues or cue not in recorded]
    note = wanted.replace(cues=unique(kept + added))
    if current.text != wanted.text and redact(current.text) == wanted.text:
        return note.replace(text=current.text, lines=[])
    if note.lines and note.cues != wanted.cues:
        as_typed = markdown.parse(note.lines)[0].replace(id=note.id, cues=note.cues)
        note.lines = markdown.with_cues(note.lines, as_typed)
    return note
