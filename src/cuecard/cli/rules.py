"""`review` and `rule`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import count, unique
from cuecard.cli import output
from cuecard.doctor import waiting
from cuecard.learn import clashes
from cuecard.learn.clashes import Clash
from cuecard.learn.ledger import lines
from cuecard.learn.ledger.lines import Line
from cuecard.learn.models import Run
from cuecard.model.notes import Note, Standing
from cuecard.notes import notebook, settling
from cuecard.notes.citations import marks, sightings
from cuecard.notes.drafts import Draft
from cuecard.userdata.sync import lineage

_MOST_QUOTES = 3
_CHOICES = "[r]ule, [n]ote, [e]dit, [d]rop, [s]kip, [q]uit"


def _notes_here() -> dict[str, Note]:
    scopes = output.here().scopes
    return {note.id: note for note in notebook.load() if note.scope in scopes}


def review(args: Namespace) -> None:
    """Take clashes first, then those in doubt, the stale, and the rules that were learned."""
    if args.compare:
        _compare(as_json=args.json)
        return
    notes = _notes_here()
    contradicted = clashes.waiting(output.here())
    due = waiting.for_review(list(notes.values()))
    ledger = {line.id: line for line in lines.read(output.here().tags)}
    rivals = {note.id: [notes[name] for name in note.against if name in notes] for note in due}
    if args.json:
        listed = {note.id: _listed(note, rivals[note.id], ledger.get(note.id)) for note in due}
        for clash in contradicted:
            rule = clash.rule
            entry = listed.setdefault(rule.id, _listed(rule, [], ledger.get(rule.id)))
            entry["contradicts"].append(clash.statement.to_json())
        output.as_json(list(listed.values()))
        return
    if not (due or contradicted):
        output.say("Nothing waits for review.")
    if not _settle_clashes(contradicted):
        return
    due = [note for note in due if all(note.id != clash.rule.id for clash in contradicted)]
    synced = lineage.read() if due else lineage.Lineage()
    for number, note in enumerate(due, 1):
        output.say(f"{note.id}, {note.date[:10]}", label=f"{number} of {len(due)}:")
        _show(note, rivals[note.id], ledger.get(note.id), is_conflict=synced.is_conflict(note))
        key = _settle_stale(note) if note.missing else _settle(note, rivals[note.id])
        if key == "q":
            break


def _compare(*, as_json: bool) -> None:
    found = clashes.compare_now(Run(tell=output.tell), output.here())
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
    _settle_clashes(found)


def _settle_clashes(found: list[Clash]) -> bool:
    """Say whether to go on."""
    for number, clash in enumerate(found, 1):
        if clash.rule.id not in _notes_here():
            continue  # It was dropped over another line.
        output.say(
            f"{clash.rule.id} contradicts the repository", label=f"{number} of {len(found)}:"
        )
        statement = clash.statement
        output.table(
            [("  yours", redact(clash.rule.text)), (f"  {statement.place}", statement.text)]
        )
        key = _settle(clash.rule, [])
        if key == "q":
            return False
        if key == "r":
            clashes.settle(output.here(), clash)
    return True


def _show(note: Note, rivals: list[Note], line: Line | None, *, is_conflict: bool) -> None:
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
    if is_conflict:
        output.say("  Two of your machines changed this note, and neither had seen the other.")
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
        "contradicts": [],
    }


def _settle(note: Note, rivals: list[Note]) -> str:
    """Ask until the note is settled or skipped. Return the key that was chosen."""
    choices = _CHOICES + (", rule [i]nstead of the other" if rivals else "")
    while (answer := output.ask(f"  {choices}?")) is not None:
        key = answer[:1].lower().replace("y", "r")
        if key == "e":
            _reword(note)
            continue
        if key in ("r", "n"):
            notebook.rewrite(note.id, standing="rule" if key == "r" else "note")
        elif key == "i" and rivals:
            settling.overturn(note.id, "rule")
        elif key == "d":
            settling.drop(note.id)
        elif key not in ("", "s", "q"):
            continue
        return key
    return "q"


def _reword(note: Note) -> None:
    if text := output.ask("  New text:"):
        notebook.rewrite(note.id, text)
        output.say("  Saved.")


def _settle_stale(note: Note) -> str:
    while (answer := output.ask("  [k]eep, [e]dit, [d]rop, [s]kip, [q]uit?")) is not None:
        key = answer[:1].lower()
        if key == "k":
            sightings.keep(note.id)
        elif key == "e" and (text := output.ask("  New text:")):
            notebook.rewrite(note.id, text)
            sightings.keep(note.id)
        elif key == "d":
            settling.drop(note.id)
        elif key not in ("", "s", "q"):
            continue
        return key
    return "q"


def rule(args: Namespace) -> None:
    standing: Standing = "note" if args.off else "rule"

    def edit(draft: Draft) -> None:
        for old in [draft.find(name) for name in unique(args.id)]:
            notebook.settle(draft, old, old.replace(standing=standing))

    notebook.change("edit", edit)
    for name in unique(args.id):
        output.say(f"{name} is now a {'note' if args.off else 'standing rule'}.")
