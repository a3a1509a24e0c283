"""`remember`, `edit`, `list`, `why`, `undo` and `redo`."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections.abc import Callable

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, first_str
from cuecard.base.redact import redact
from cuecard.base.text import count, one_line
from cuecard.cli import output
from cuecard.config.projects import Project
from cuecard.model.agents_marks import TEAM_FILE
from cuecard.model.changes import Change
from cuecard.model.notes import Note, Standing
from cuecard.model.scopes import GLOBAL
from cuecard.notes import form, markdown, notebook, ownership
from cuecard.notes import undo as undoing
from cuecard.notes.drafts import Draft
from cuecard.recall import evidence
from cuecard.store import root
from cuecard.team import reading
from cuecard.userdata import adopting

_SHOWN_CHANGES = 20


def remember(args: Namespace) -> None:
    if args.stdin == bool(args.text):
        raise CuecardError("give the note's text, or --stdin, but not both")
    root.prepare()
    project = output.here()

    def note_of(text: str, cues: object) -> Note:
        scope = GLOBAL if args.everywhere else project.tag
        standing: Standing = "rule" if args.always else "note"
        note = notebook.new(text, scope, ownership.USER, standing=standing)
        return notebook.filled(note, {**vars(args), "cues": cues})

    if args.stdin:
        what = count(len(notebook.remember(_read_lines(note_of), project)), "note")
    else:
        what = notebook.remember([note_of(" ".join(args.text), args.cues)], project)[0].id
    output.say(f"Remembered {what}, for {'every project' if args.everywhere else project.name}.")


def _read_lines(note_of: Callable[[str, object], Note]) -> list[Note]:
    found = []
    given = files.decode_typed(sys.stdin.buffer.read(), "standard input")
    for number, line in enumerate(re.split("\r\n?|\n", given), 1):
        fields = jsontext.object_in(line)
        try:
            _check_keys(fields)
            if text := first_str(fields, "text"):
                found.append(note_of(text, fields.get("cues")))
            elif line.strip():
                raise CuecardError('expected {"text": "...", "cues": [...]}')
        except CuecardError as error:
            raise CuecardError(
                f"standard input, line {number}: {error}; nothing was saved"
            ) from error
    return found


def _check_keys(fields: Json) -> None:
    for key in fields:
        if key not in ("text", "cues"):
            raise CuecardError(f'unknown key {redact(key)[:40]!r}: a line has "text" and "cues"')
    cues = fields.get("cues")
    if cues is not None and not isinstance(cues, str) and cues != jsontext.strings(cues):
        raise CuecardError('"cues" must be a list of strings')


def edit(args: Namespace) -> None:
    project = output.here()
    if args.id.startswith(reading.ID_START):
        raise CuecardError(f"that line is the team's: change it in {TEAM_FILE}")

    def reword(draft: Draft) -> Note:
        old = draft.find(args.id)
        if old.scope not in project.scopes:  # `undo` would not reach it from here.
            raise CuecardError(f"that note is not {project.name}'s: run this in its own project")
        notebook.settle(draft, old, notebook.reworded(old, " ".join(args.text)))
        return draft.find(args.id)

    saved = notebook.change("edit", reword)
    output.say(f"{saved.id} now says: {markdown.with_guards(saved)}")


def list_(args: Namespace) -> None:
    project = output.here()
    scopes = project.scopes
    try:
        notes = [note for note in notebook.load() if note.scope in scopes]
    except CuecardError:
        if args.json:
            output.as_json([])  # What reads it still gets JSON, beside the error and its status.
        raise
    if args.json:
        output.as_json([_listed(note, project) for note in notes])
        return
    for note in notes:
        output.say(_marks(note) + redact(markdown.with_guards(note)), label=note.id, style="dim")
    if not notes:
        output.tell(f'No notes for {project.name} yet. Try: cuecard remember "..."')


def _listed(note: Note, project: Project) -> Json:
    return {**form.shown(note), "scope": GLOBAL if note.scope == GLOBAL else project.tag}


def _marks(note: Note) -> str:
    marks: list[str] = []
    if note.standing != "note":
        marks.append(note.standing)
    if note.scope == GLOBAL:
        marks.append("global")
    return f"[{', '.join(marks)}] " if marks else ""


def why(args: Namespace) -> None:
    found = evidence.why(args.id, notebook.load())
    if args.json:
        output.as_json(found.to_json())
        return
    note = found.note
    rows = [
        ("removed" if found.removed else note.standing, note.text or "(erased)"),
        ("scope", note.scope),
        ("source", note.source),
        ("date", note.date),
        ("quote", found.quote),
        ("chat", note.session),
    ]
    rows += [("replaced", text) for text in found.replaced]
    for turn in found.evidence:
        rows.append(("turn", f"{turn.id} ({turn.host}, {turn.date[:10]}): {one_line(turn.user)}"))
    for change in found.history:
        rows.append(("history", f"{change.at[:10]} {change.op} ({change.by})"))
    output.table([row for row in rows if row[1]])


def undo(args: Namespace) -> None:
    project = output.here()
    if given_back := adopting.undo_if_last(project):
        output.say(f"{project.name} no longer has the memory of {given_back}.")
    else:
        _show_changes(undoing.undo(adopting.undoable_scopes(project)))


def redo(args: Namespace) -> None:
    _show_changes(undoing.redo(adopting.undoable_scopes(output.here())))


def _show_changes(changes: list[Change]) -> None:
    for change in changes[:_SHOWN_CHANGES]:
        if change.new:
            output.say(change.new.text, label="restored")
        elif change.old:
            output.say(change.old.text, label="removed")
    if len(changes) > _SHOWN_CHANGES:
        output.say(f"and {len(changes) - _SHOWN_CHANGES:,} more")
