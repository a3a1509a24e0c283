"""Notes as the page shows them. One that was typed by hand may hold a secret, which is masked."""

from __future__ import annotations

from cuecard.base.digest import sha
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import form, history, markdown, ownership
from cuecard.notes.history import Removal
from cuecard.recall import evidence, searching
from cuecard.viewer.requests import MOST_HITS, Request

_OWN_SOURCES = (ownership.USER, markdown.BY_HAND)
_REMOVING = ("forget", "drop", "supersede")


def version_of(note: Note) -> str:
    """It changes whenever anything does that the page can edit."""
    settings = (note.standing, note.scope, form.values(note))
    return sha(f"{redact(note.text)} {settings}", 16)


def row(note: Note) -> Json:
    return {**form.shown(note), "global": note.scope == GLOBAL}


def listing(request: Request) -> Json:
    found = request.notes_here()
    if standing := request.text("standing"):
        found = [note for note in found if note.standing == standing]
    if source := request.text("source"):
        is_own = source == "own"
        found = [note for note in found if (note.source in _OWN_SOURCES) == is_own]
    if request.words:
        hits = searching.search(request.text("q"), request.project, MOST_HITS)
        ranks = {hit.id: rank for rank, hit in enumerate(hits)}
        found = [
            note
            for note in found
            if note.id in ranks or request.is_found_in(f"{note.id} {note.text}")
        ]
        found.sort(key=lambda note: ranks.get(note.id, len(ranks)))
    return request.page(found, row)


def forgotten(request: Request) -> Json:
    scopes = request.project.scopes
    found = [
        removal
        for removal in history.gone(history.read(), request.notes)
        if removal.op in _REMOVING and removal.note.text and removal.note.scope in scopes
    ]
    found = [one for one in found if request.is_found_in(f"{one.note.id} {one.note.text}")]
    return request.page(sorted(found, key=lambda removal: removal.at, reverse=True), _removal_row)


def _removal_row(removal: Removal) -> Json:
    return {**row(removal.note), "op": removal.op, "date": removal.at}


def details(request: Request) -> Json:
    found = evidence.why(request.text("id"), request.notes)
    note = found.note
    against = [other.text for other in request.notes if other.id in note.against]
    return {
        **found.to_json(),
        **row(note),
        "version": version_of(note),
        "replaced": list(map(redact, found.replaced)),
        "against": list(map(redact, against)),
    }
