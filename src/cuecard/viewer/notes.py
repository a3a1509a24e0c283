"""Notes as the page shows them. One that was typed by hand may hold a secret, which is masked."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.config import policy
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import form, history, markdown, ownership
from cuecard.notes.citations import marks
from cuecard.notes.drafts import Draft
from cuecard.notes.history import Removal
from cuecard.recall import evidence, searching
from cuecard.viewer import note_form
from cuecard.viewer.requests import Request

_MOST_RANKED = 100
_OWN_SOURCES = (ownership.USER, markdown.BY_HAND)
_REMOVING = ("forget", "drop", "supersede")


def row(note: Note) -> Json:
    return {**form.shown(note), "global": note.scope == GLOBAL}


def _rows_in_use(request: Request) -> Callable[[Note], Json]:
    """Return a `row` that also says what is true only of a note that is there."""
    gone = marks.read()
    has_guards = policy.for_project(request.project).settings.guards

    def live_row(note: Note) -> Json:
        is_guarded = has_guards and note.is_rule and bool(note.guards or note.guard_paths)
        missing = list(map(redact, gone.of(note.id, note.text)))
        return {**row(note), "is_guarded": is_guarded, "missing": missing}

    return live_row


def listing(request: Request) -> Json:
    found = _filtered(request)
    is_closest = False
    if request.words:
        hits = searching.search(request.text("q"), request.project, _MOST_RANKED)
        ranks = {hit.id: rank for rank, hit in enumerate(hits)}
        matching = list(filter(_matcher(request), found))
        is_closest = not matching
        found = matching or [note for note in found if note.id in ranks]
        found.sort(key=lambda note: ranks.get(note.id, len(ranks)))
    if request.wants_ids:
        return {"ids": [note.id for note in found]}
    return {**request.page(found, _rows_in_use(request)), "is_closest": is_closest}


def _filtered(request: Request) -> list[Note]:
    found = request.notes_here()
    if standing := request.text("standing"):
        found = [note for note in found if note.standing == standing]
    if source := request.text("source"):
        is_own = source == "own"
        found = [note for note in found if (note.source in _OWN_SOURCES) == is_own]
    return found


def _matcher(request: Request) -> Callable[[Note], bool]:
    """A note matches if it holds every word. The index gives only its best, which is no count."""
    words = request.roots

    def matches(note: Note) -> bool:
        held = " ".join([note.id, note.text, *note.cues]).lower()
        return all(word in held for word in words)

    return matches


def forgotten(request: Request) -> Json:
    scopes = request.project.scopes
    matches = _matcher(request)
    found = [one for one in _removals(request) if one.note.scope in scopes and matches(one.note)]
    # One that was just deleted by hand has no time yet.
    found.sort(key=lambda removal: (not removal.at, removal.at), reverse=True)
    if request.wants_ids:
        return {"ids": [removal.note.id for removal in found]}
    return request.page(found, lambda removal: {**row(removal.note), **_how_it_went(removal)})


def _removals(request: Request) -> list[Removal]:
    return [one for one in history.removed(request.notes) if one.op in _REMOVING and one.note.text]


def _how_it_went(removal: Removal) -> Json:
    return {"op": removal.op, "by": removal.by, "date": removal.at}


def details(request: Request) -> Json:
    found = evidence.why(request.text("id"), request.notes)
    note = found.note
    if note.scope not in request.project.scopes:
        raise CuecardError("that note belongs to another project")
    against = [other.text for other in request.notes if other.id in note.against]
    shown = {
        **found.to_json(),
        **row(note),
        "replaced": unique(redact(text) for text in found.replaced if text != note.text),
        "against": list(map(redact, against)),
    }
    if found.removed:
        removals = (one for one in _removals(request) if one.note.id == note.id)
        return {**shown, **next(map(_how_it_went, removals), {})}
    return {**shown, **_editable(request, note.id)}


def _editable(request: Request, note_id: str) -> Json:
    note = next(note for note in request.notes if note.id == note_id)
    words = note.text
    if note.span[1] - note.span[0] > 1:
        draft = Draft()
        note = draft.find(note_id)
        words = markdown.wording(draft.lines, note)
    stored = note_form.boxes_of(note, words)
    boxes = note_form.masked(stored)
    return {**_rows_in_use(request)(note), "boxes": boxes, "holds_secret": boxes != stored}
