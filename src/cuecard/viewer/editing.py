"""The page's changes to notes. Each answers with its batch, which its Undo sends back."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import gist
from cuecard.model.changes import Change
from cuecard.model.notes import Note, Standing
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.notes import form, history, notebook, ownership, undo
from cuecard.notes.drafts import Draft
from cuecard.userdata import forget
from cuecard.viewer import notes
from cuecard.viewer.requests import Request

_STANDINGS: dict[str, Standing] = {"note": "note", "rule": "rule", "unconfirmed": "unconfirmed"}


def _change(edit: Callable[[Draft], str]) -> Json:
    def answered(draft: Draft) -> Json:
        return {"id": edit(draft), "batch": draft.batch if draft.changes else ""}

    return notebook.change("edit", answered)


def _scope(request: Request, old: Note | None) -> str:
    wanted = request.text("scope")
    if wanted == GLOBAL:
        return GLOBAL
    if old and not (wanted and old.scope == GLOBAL):
        return old.scope
    if request.project.tag == NOWHERE:
        raise CuecardError("choose a project first, or save it for every project")
    return request.project.tag


def _as_typed(request: Request, old: Note | None) -> Note:
    standing = _STANDINGS.get(request.text("standing"), old.standing if old else "note")
    note = notebook.new(
        request.text("text"), _scope(request, old), ownership.USER, standing=standing
    )
    given: Json = dict(request.fields)
    for field in form.FIELDS:
        if field.kind == "patterns":
            given[field.name] = request.lines(field.name) if note.is_rule else []
    return notebook.filled(note, given)


def _edited(old: Note, typed: Note) -> Note:
    note = old.replace(standing=typed.standing, **form.values(typed))
    # The page was shown a masked copy, which must not replace what the user wrote.
    if typed.text != redact(old.text):
        note.text = typed.text
        if typed.cues == old.cues and gist(typed.text) != gist(old.text):
            note.cues = []  # They were for the old words.
    if typed.scope != old.scope:
        note = note.replace(scope=typed.scope, id=typed.id)  # It moves in the file too.
    return note


def save(request: Request) -> Json:
    def add(draft: Draft) -> str:
        return notebook.add_once(draft, _as_typed(request, None), request.project.own_scopes).id

    def edit(draft: Draft) -> str:
        old = draft.find(request.text("id"))
        if request.text("version") not in ("", notes.version_of(old)):
            raise CuecardError(f'it was changed elsewhere, and now reads "{redact(old.text)}"')
        note = _edited(old, _as_typed(request, old))
        if note.id != old.id and note.id in draft.live:
            raise CuecardError("the same note is there already")
        if note != old:
            notebook.settle(draft, old, note)
        return note.id

    return _change(edit if request.text("id") else add)


def set_standing(request: Request) -> Json:
    def edit(draft: Draft) -> str:
        for old in map(draft.find, request.lines("id")):
            standing = _STANDINGS.get(request.text("standing"), old.standing)
            if standing != old.standing:
                notebook.settle(draft, old, old.replace(standing=standing))
        return ""

    return _change(edit)


def forget_them(request: Request) -> Json:
    if chat := request.text("chat"):
        forget.erase(lambda: forget.of_chat(chat))
        return {}
    return {"batch": forget.notes(request.lines("id"))}


def restore(request: Request) -> Json:
    def edit(draft: Draft) -> str:
        for removal in history.gone(history.read(), draft.notes):
            if removal.note.id == request.text("id") and removal.note.text:
                draft.add(removal.note, Change(op="add"))
                return removal.note.id
        raise CuecardError("that note is back already, or was erased for good")

    return _change(edit)


def take_back(request: Request) -> Json:
    undo.undo_batch(request.text("batch"))
    return {}
