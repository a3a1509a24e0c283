"""The form that edits a note: what its boxes show, and what typing in them changes."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import printable
from cuecard.model.notes import Note, Standing
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.notes import form, notebook
from cuecard.viewer.requests import Request

Boxes = dict[str, str]

NAMES = ("text", "standing", "scope", *(field.name for field in form.FIELDS))
_STANDINGS: dict[str, Standing] = {"note": "note", "rule": "rule", "unconfirmed": "unconfirmed"}
_SEPARATORS = {"words": ", ", "patterns": "\n"}


def standing_named(name: str) -> Standing:
    if name not in _STANDINGS:
        raise CuecardError(f"a note's kind is one of: {', '.join(_STANDINGS)}")
    return _STANDINGS[name]


def boxes_of(note: Note, words: str) -> Boxes:
    """Nothing is masked yet. `words` is the note's text, as it is laid out in the file."""
    scope = GLOBAL if note.scope == GLOBAL else "project"
    boxes = {"text": words, "standing": note.standing, "scope": scope}
    for field in form.FIELDS:
        value = getattr(note, field.name)
        boxes[field.name] = value if field.kind == "text" else _SEPARATORS[field.kind].join(value)
    return boxes


def masked(boxes: Boxes) -> Boxes:
    return {name: redact(value) for name, value in boxes.items()}


def words_in(typed: str) -> str:
    return redact(printable(typed)).strip()


def applied(note: Note, changed: Boxes, request: Request) -> Note:
    """Return the note with these boxes' values. All else stays as it is."""
    note = note.replace()
    if "standing" in changed:
        note.standing = standing_named(changed["standing"])
    if "scope" in changed:
        note.scope = _scope_named(changed["scope"], request)
    for field in form.FIELDS:
        # Only a rule's form shows its guards.
        if field.name in changed and (note.is_rule or field.kind != "patterns"):
            setattr(note, field.name, _checked(field, changed[field.name]))
    if "text" in changed:
        note = notebook.reworded(note, words_in(changed["text"]))
    return note


def _scope_named(name: str, request: Request) -> str:
    if name == GLOBAL:
        return GLOBAL
    if request.project.tag == NOWHERE:
        raise CuecardError("choose a project first, or save it for every project")
    return request.project.tag


def _checked(field: form.Field, typed: str) -> object:
    given: object = typed
    if field.kind == "patterns":
        given = [line for line in typed.split("\n") if line.strip()]
    elif field.kind == "words":
        given = _whole_cues(typed)
    return getattr(notebook.filled(Note(standing="rule"), {field.name: given}), field.name)


def _whole_cues(typed: str) -> list[str]:
    """Refuse what would be cut short."""
    cues = notebook.listed_in(typed.replace("\n", ","))
    if len(cues) > notebook.MOST_CUES or any(len(cue) > notebook.CUE_CHARS for cue in cues):
        raise CuecardError(
            f"a note has at most {notebook.MOST_CUES} cues, of {notebook.CUE_CHARS} characters each"
        )
    return cues
