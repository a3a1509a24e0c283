"""`review` and `rule`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import count, unique
from cuecard.cli import output
from cuecard.learn import clashes
from cuecard.learn.ledger import lines
from cuecard.learn.ledger.lines import Line
from cuecard.learn.models import Run
from cuecard.model.changes import Change
from cuecard.model.notes import Note, Standing
from cuecard.notes import history, notebook, ownership
from cuecard.notes.citations import marks, sightings
from cuecard.notes.drafts import Draft

_MOST_QUOTES = 3
_CHOICES = "[r]ule, [n]ote, [e]dit, [d]rop, [s]kip, [q]uit"


def _notes_here() -> dict[str, Note]:
    scopes = output.here().scopes
    return {note.id: note for note in notebook.load() if note.scope in scopes}


def review(args: Namespace) -> None:
    """Take those in doubt first, then the stale, then the new rules that the user did not make."""
    notes = _notes_here()
    if args.compare:
        _compare([note for note in notes.values() if note.is_rule], as_json=args.json)
        return
    own = ownership.users_own(list(notes.values()), history.read())
    due = [note for note in notes.values() if note.standing == "unconfirmed"]
    gone = marks.read()
    in_use = [note for note in notes.values() if note.standing != "unconfirmed"]
    for note in in_use:
        note.missing = gone.of(note.id, note.text)
    due += [note for note in in_use if note.missing]
    new = [note for note in in_use if note.is_rule and note.id not in own and not note.missing]
    due += sorted(new, key=lambda note: -(note.times or 0))
    ledger = {line.id: line for line in lines.read(output.here().tags)}
    rivals = {note.id: [notes[name] for name in note.against if name in notes] for note in due}
    if args.json:
        output.as_json([_listed(note, rivals[note.id], ledger.get(note.id)) for note in due])
        return
    if not due:
        output.say("Nothing waits for review.")
    for number, note in enumerate(due, 1):
        output.say(f"{note.id}, {note.date[:10]}", label=f"{number} of {len(due)}:")
        _show(note, rivals[note.id], ledger.get(note.id))
        goes_on = _settle_stale(note) if note.missing else _settle(note, rivals[note.id])
        if not goes_on:
            break


def _compare(rules: list[Note], *, as_json: bool) -> None:
    found = clashes.find(Run(tell=output.tell), output.here(), rules)
    if as_json:
        output.as_json(
            [
                {"id": one.rule.id, "text": redact(one.rule.text), "line": one.statement.to_json()}
                for one in found
            ]
        )
        return
    if not found:
        output.say("No rule was found to contradict AGENTS.md or the team's file.")
    for number, clash in enumerate(found, 1):
        if clash.rule.id not in _notes_here():
            continue  # It was dropped over another line.
        output.say(clash.rule.id, label=f"{number} of {len(found)}:")
        statement = clash.statement
        output.table(
            [("  yours", redact(clash.rule.text)), (f"  {statement.place}", statement.text)]
        )
        if not _settle(clash.rule, []):
            break


def _show(note: Note, rivals: list[Note], line: Line | None) -> None:
    if note.missing:
        output.say(
            redact(note.text) + marks.remark(note.missing), label="  stale      ", style="warn"
        )
    elif note.is_rule:
        output.say(redact(note.text), label="  in force   ", style="good")
    else:
        output.say(redact(note.text), label="  unconfirmed", style="warn")
    for rival in rivals:
        output.say(f"{redact(rival.text)} ({rival.id})", label="  in force   ", style="good")
    if not line:
        return
    output.say(f"in {count(len(line.tellings), 'chat')}", label="  said       ", style="dim")
    for telling in line.tellings[-_MOST_QUOTES:]:
        quote = f"“{telling.quote}”" if telling.quote else "(the quote has expired)"
        output.say(quote, label=f"  {telling.at[:10]} ", style="dim")
    if line.is_risky and note.standing == "unconfirmed":
        output.say("  It allows something that is hard to take back, so it needs your yes: [r].")


def _listed(note: Note, rivals: list[Note], line: Line | None) -> Json:
    return {
        "id": note.id,
        "text": redact(note.text),
        "date": note.date,
        "standing": note.standing,
        "missing": note.missing,
        "times": len(line.tellings) if line else 0,
        "quotes": [telling.quote for telling in line.tellings] if line else [],
        "against": [{"id": rival.id, "text": redact(rival.text)} for rival in rivals],
    }


def _settle(note: Note, rivals: list[Note]) -> bool:
    """Ask until the note is settled or skipped. Say whether to go on."""
    choices = _CHOICES + (", rule [i]nstead of the other" if rivals else "")
    text = ""
    while (answer := output.ask(f"  {choices}?")) is not None:
        key = answer[:1].lower().replace("y", "r")
        if key == "e":
            text = output.ask("  New text:") or text
            continue
        if key in ("r", "n"):
            notebook.rewrite(note.id, text, "rule" if key == "r" else "note")
        elif key == "i" and rivals:
            _overturn(note, text, rivals)
        elif key == "d":
            drop(note.id)
        elif key not in ("", "s", "q"):
            continue
        elif text:
            notebook.rewrite(note.id, text)
        return key != "q"
    if text:
        notebook.rewrite(note.id, text)
    return False


def _settle_stale(note: Note) -> bool:
    while (answer := output.ask("  [k]eep, [e]dit, [d]rop, [s]kip, [q]uit?")) is not None:
        key = answer[:1].lower()
        if key == "k":
            sightings.keep(note.id)
        elif key == "e" and (text := output.ask("  New text:")):
            notebook.rewrite(note.id, text)
            sightings.keep(note.id)
        elif key == "d":
            drop(note.id)
        elif key not in ("", "s", "q"):
            continue
        return key != "q"
    return False


def drop(note_id: str) -> None:
    """Its turn stays in sight: it was no rule, but it was said."""
    notebook.change("review", lambda draft: draft.remove(draft.find(note_id), Change(op="drop")))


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
