"""`review`, `rule` and `share`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from functools import partial

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.cli import output
from cuecard.model.changes import Change
from cuecard.model.notes import Note, Standing
from cuecard.model.scopes import GLOBAL
from cuecard.notes import agents_file, drafts, notebook
from cuecard.notes.drafts import Draft

_CHOICES = "[r]ule, [n]ote, [e]dit, [d]rop, [s]kip, [q]uit"


def _notes_here() -> dict[str, Note]:
    scopes = output.here().scopes
    return {note.id: note for note in notebook.load() if note.scope in scopes}


def review(args: Namespace) -> None:
    notes = _notes_here()
    doubtful = [note for note in notes.values() if note.standing == "unconfirmed"]
    rivals = {note.id: [notes[name] for name in note.against if name in notes] for note in doubtful}
    if args.json:
        output.as_json([_listed(note, rivals[note.id]) for note in doubtful])
        return
    if not doubtful:
        output.say("Nothing waits for review.")
    for number, note in enumerate(doubtful, 1):
        output.say(f"{note.id}, {note.date[:10]}", label=f"{number} of {len(doubtful)}:")
        output.say(redact(note.text), label="  unconfirmed", style="warn")
        for rival in rivals[note.id]:
            output.say(f"{redact(rival.text)} ({rival.id})", label="  in force   ", style="good")
        if not _settle(note, rivals[note.id]):
            break


def _listed(note: Note, rivals: list[Note]) -> Json:
    against = [{"id": rival.id, "text": redact(rival.text)} for rival in rivals]
    return {"id": note.id, "text": redact(note.text), "date": note.date, "against": against}


def _ask(question: str) -> str | None:
    output.tell(question)
    line = sys.stdin.readline()
    return line.strip() if line else None


def _settle(note: Note, rivals: list[Note]) -> bool:
    """Ask until the note is settled or skipped. Say whether to go on."""
    choices = _CHOICES + (", rule [i]nstead of the other" if rivals else "")
    text = ""
    while (answer := _ask(f"  {choices}?")) is not None:
        key = answer[:1].lower()
        if key == "e":
            text = _ask("  New text:") or text
            continue
        if key in ("r", "n"):
            notebook.rewrite(note.id, text, "rule" if key == "r" else "note")
        elif key == "i" and rivals:
            _overturn(note, text, rivals)
        elif key == "d":
            notebook.change("review", partial(_drop, note.id))
        elif key not in ("", "s", "q"):
            continue
        elif text:
            notebook.rewrite(note.id, text)
        return key != "q"
    if text:
        notebook.rewrite(note.id, text)
    return False


def _drop(note_id: str, draft: Draft) -> None:
    """Its turn stays in sight: it was no rule, but it was said."""
    draft.remove(draft.find(note_id), Change(op="drop"))


def _overturn(note: Note, text: str, rivals: list[Note]) -> None:
    def edit(draft: Draft) -> None:
        for rival in rivals:
            if rival.id in draft.live:
                draft.remove(draft.find(rival.id), Change(op="supersede"))
        old = draft.find(note.id)
        worded = notebook.new(text or old.text, old.scope, old.source).text
        notebook.settle(draft, old, old.replace(text=worded, standing="rule"))

    notebook.change("review", edit)


def rule(args: Namespace) -> None:
    standing: Standing = "note" if args.off else "rule"

    def edit(draft: Draft) -> None:
        for old in [draft.find(name) for name in unique(args.id)]:
            notebook.settle(draft, old, old.replace(standing=standing))

    notebook.change("edit", edit)
    for name in unique(args.id):
        output.say(f"{name} is now a {'note' if args.off else 'standing rule'}.")


def share(args: Namespace) -> None:
    notes = _notes_here()
    for name in args.id:
        if name not in notes:
            raise drafts.unknown(name)
        if not notes[name].is_rule:
            raise CuecardError(f"{name} is no standing rule: `cuecard rule {name}` makes it one")
    chosen = [notes[name] for name in args.id]
    chosen = chosen or [note for note in notes.values() if note.is_rule and note.scope != GLOBAL]
    if not chosen:
        raise CuecardError("this project has no standing rule to share")
    path = os.path.join(output.here().root, "AGENTS.md")
    added = agents_file.share(path, [redact(rule.text) for rule in chosen])
    for text in added:
        output.say(text, label="added")
    output.say(f"Commit {path} for your teammates." if added else f"{path} has them all already.")
