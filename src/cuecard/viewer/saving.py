"""Saving the form. It sends each box as it is and as it was, so only what was typed changes."""

from __future__ import annotations

import difflib

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import one_line
from cuecard.model.notes import Note
from cuecard.notes import markdown, notebook, ownership
from cuecard.notes.drafts import Draft
from cuecard.userdata.sync import link
from cuecard.userdata.sync.bounds import Bounds
from cuecard.viewer import note_form
from cuecard.viewer.note_form import Boxes
from cuecard.viewer.requests import Request


def save(request: Request) -> Json:
    """Answer with the note's id and the batch, or else with a `conflict`."""
    edit = _edit if request.text("id") else _add
    return notebook.change("edit", lambda draft: edit(draft, request))


def _boxes(request: Request, prefix: str = "") -> Boxes:
    return {name: request.text(prefix + name) for name in note_form.NAMES}


def _add(draft: Draft, request: Request) -> Json:
    typed = _boxes(request)
    note = note_form.applied(Note(), typed, request)
    fresh = notebook.new(note.text, note.scope, ownership.USER)
    note = note.replace(id=fresh.id, source=fresh.source, date=fresh.date)
    count_before = len(draft.entries)
    saved = notebook.add_once(draft, note, request.project.own_scopes)
    is_known = len(draft.entries) == count_before
    if not is_known:
        _lay_out(draft, saved.id, typed["text"])
    return {**_answer(draft, saved.id, typed["text"], [typed]), "is_known": is_known}


def _edit(draft: Draft, request: Request) -> Json:
    was = _boxes(request, "was_")
    changed = {name: value for name, value in _boxes(request).items() if value != was[name]}
    old = draft.get(request.text("id"))
    if not old:
        return _conflict(draft, _reworded(draft, was["text"], request))
    stored = _stored(draft, old)
    now = note_form.masked(stored)
    # Whatever else is changed, it was meant for the words that the user saw.
    if any(now[name] not in (was[name], request.text(name)) for name in ["text", *changed]):
        return _conflict(draft, old)
    note = note_form.applied(old, changed, request)
    if note.scope != old.scope:
        note.id = _id_after_moving(draft, old, note)
    if note != old or "text" in changed:
        notebook.settle(draft, old, note)
    if "text" in changed:
        _lay_out(draft, note.id, changed["text"])
    overwritten = {name: stored[name] for name in changed}
    return _answer(draft, note.id, request.text("text"), [changed, overwritten])


def _stored(draft: Draft, note: Note) -> Boxes:
    return note_form.boxes_of(note, markdown.wording(draft.lines, note))


def _id_after_moving(draft: Draft, old: Note, note: Note) -> str:
    """It keeps its id where it can, as its mutes and its line in the ledger go by that."""
    if draft.same_as(note, [note.scope]):
        raise CuecardError("the same note is there already")
    synced = link.read()
    if not synced.url or all(map(Bounds(synced.verdicts).may_leave, [old.scope, note.scope])):
        return note.id
    # Other machines hear nothing of a project that stays here, so they must see the old id go.
    return draft.free_id(notebook.new(note.text, note.scope, note.source).id)


def _lay_out(draft: Draft, note_id: str, typed: str) -> None:
    draft.lay_out(note_id, markdown.without_guards(note_form.words_in(typed)))


def _answer(draft: Draft, note_id: str, text: str, touched: list[Boxes]) -> Json:
    words = markdown.without_guards(note_form.words_in(text))
    return {
        "boxes": note_form.masked(note_form.boxes_of(draft.find(note_id), words)),
        "id": note_id,
        "batch": draft.batch if draft.changes else "",
        "is_masked": any(note_form.masked(boxes) != boxes for boxes in touched),
    }


def _reworded(draft: Draft, text: str, request: Request) -> Note | None:
    """A hand-written note's id comes from its words. Suggest which one it has become."""
    scopes = request.project.scopes
    by_hand = [note for note in draft.notes if not note.is_ours and note.scope in scopes]
    by_text = {redact(note.text): note for note in by_hand}
    closest = difflib.get_close_matches(one_line(text), by_text, n=1)
    return by_text[closest[0]] if closest else None


def _conflict(draft: Draft, theirs: Note | None) -> Json:
    if not theirs:
        return {"conflict": {"id": "", "boxes": None}}
    return {"conflict": {"id": theirs.id, "boxes": note_form.masked(_stored(draft, theirs))}}
