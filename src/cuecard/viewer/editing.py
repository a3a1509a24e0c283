"""Changing several notes at once. Each change answers with its batch, which Undo sends back."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import clip
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import history, notebook, undo
from cuecard.notes.drafts import Draft
from cuecard.userdata import forget
from cuecard.viewer import note_form
from cuecard.viewer.requests import Request

_SAMPLE_CHARS = 120


def _outcome(draft: Draft) -> Json:
    return {"batch": draft.batch if draft.changes else "", "count": len(draft.changes)}


def _still_there(request: Request, draft: Draft) -> list[Note]:
    """One note that has gone meanwhile must not spoil a whole selection."""
    found = list(filter(None, map(draft.get, request.lines("id"))))
    if not found:
        raise CuecardError("it was removed or rewritten elsewhere")
    return found


def set_standing(request: Request) -> Json:
    standing = note_form.standing_named(request.text("standing"))

    def edit(draft: Draft) -> Json:
        for old in _still_there(request, draft):
            if standing != old.standing:
                notebook.settle(draft, old, old.replace(standing=standing))
        return _outcome(draft)

    return notebook.change("edit", edit)


def forget_them(request: Request) -> Json:
    if chat := request.text("chat"):
        forget.erase(lambda: forget.of_chat(chat))
        return {}
    batch, gone = forget.picked_notes(lambda draft: _still_there(request, draft))
    return {"batch": batch, "count": len(gone)}


def restore(request: Request) -> Json:
    """Pass over those that are back already, also under another id."""

    def edit(draft: Draft) -> Json:
        gone = {one.note.id: one.note for one in history.removed(draft.skimmed) if one.note.text}
        for note in [gone[name] for name in request.lines("id") if name in gone]:
            if not draft.same_as(note, [note.scope]):
                draft.add(note, Change(op="add"))
        if not draft.changes:
            raise CuecardError("that is back already, or was erased for good")
        return _outcome(draft)

    return notebook.change("edit", edit)


def take_back(request: Request) -> Json:
    """Say which ids are gone, and what stands in the place of each."""
    replaced = {}
    for change in undo.undo_batch(request.text("batch")):
        if change.old:
            replaced[change.old.id] = change.new.id if change.new else ""
    return {"replaced": replaced}


def samples(request: Request) -> Json:
    """Quote a note of each batch. The page keeps no such text, as it could not be erased there."""
    wanted = set(request.lines("batch"))
    found = {}
    for change in history.read():
        note = change.new or change.old
        if note and change.batch in wanted and change.batch not in found:
            found[change.batch] = clip(redact(note.text), _SAMPLE_CHARS)
    return found
