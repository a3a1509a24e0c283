"""Applying checked operations to the notes as they are now, which may not be as the model saw."""

from __future__ import annotations

from cuecard.base.text import gist
from cuecard.learn import rules
from cuecard.model.changes import Change, Item, Operation
from cuecard.model.notes import Note
from cuecard.notes import history, notebook, sayings
from cuecard.notes.drafts import Draft
from cuecard.recall import announcements


def apply(draft: Draft, steps: list[Operation], scopes: list[str], run: str) -> None:
    removals = history.gone(history.read(), draft.notes)
    hidden = history.hidden(removals, draft.notes)
    # The same chat may not bring back what was removed; a later one may.
    removed_from = {gist(r.note.text): r.note.session for r in removals if r.op != "supersede"}
    for step in steps:
        old = draft.live.get(step.target)
        if step.op != "add" and not (old and old.text == step.was):
            if not _still_worth_adding(draft, step):
                continue
            step = step.replace(op="add")
            old = None
        if note := step.note:
            is_forgotten = removed_from.get(gist(note.text)) == note.session
            said = Item(text=note.text, quote=step.quote, turns=note.turns)
            if not (is_forgotten or sayings.covers(said, hidden)):
                why = Change(op=step.op, run=run, kind=step.kind, quote=step.quote)
                _write(draft, note.replace(cues=step.cues), old, scopes, why)
        elif old and step.op == "drop":
            draft.remove(old, Change(op="drop", run=run))
        elif old and step.cues and not old.cues:
            draft.annotate(old.replace(cues=step.cues))


def _still_worth_adding(draft: Draft, step: Operation) -> bool:
    """Its target has changed. If the user did that, their version stands and is not merged into."""
    was_us = any(change.old and change.old.id == step.target for change in draft.changes)
    return bool(step.note) and (was_us or step.op == "supersede")


def _write(draft: Draft, note: Note, old: Note | None, scopes: list[str], why: Change) -> None:
    same = draft.same_as(note, scopes)
    if old and why.op == "update" and same in (None, old):
        merged = old.merged_with(note).replace(
            text=note.text,
            topic=note.topic,
            source=note.source,
            date=note.date,
            session=note.session,
            cues=notebook.clean_cues(note.cues + old.cues),  # If some must go, the old ones do.
        )
        if not old.is_rule:
            merged = merged.replace(standing=note.standing, against=note.against)
        _replace(draft, old, merged, why)
    elif old and why.op == "supersede" and not same:
        _replace(draft, old, note, why)
    elif old and why.op == "supersede" and same is not old:
        draft.remove(old, why)  # What takes its place is there already.
    elif note.standing != "note":
        rules.adopt(draft, note, scopes, why)
    elif not same:
        draft.add(note, why)
    elif note.cues and not same.cues:
        draft.annotate(same.replace(cues=note.cues))


def _replace(draft: Draft, old: Note, note: Note, why: Change) -> None:
    draft.replace(old, note, why)
    if note.is_rule and (note.id != old.id or not old.is_rule):
        announcements.post_rule(note)
