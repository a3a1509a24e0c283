"""Checking the operations that a model proposes. The model proposes, and code decides."""

from __future__ import annotations

from cuecard.base import clock
from cuecard.base.jsontext import Json, first_str
from cuecard.base.limits import NOTE_CHARS
from cuecard.base.redact import redact
from cuecard.base.text import clip, unique
from cuecard.learn import answers, refusals
from cuecard.learn.answers import BadAnswer
from cuecard.learn.briefing import OPERATIONS, Briefing
from cuecard.model.changes import Item, Operation
from cuecard.model.notes import STANDING_TOPICS, Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import markdown, notebook
from cuecard.notes.ownership import LEARNED
from cuecard.search import terms

_WRITING = ("add", "update", "supersede")
_FAITHFUL = 0.34  # The share of a note's words that its items must hold. With less, it is made up.


def validate(answer: str, shown: Briefing, scope: str) -> list[Operation]:
    """Turn an answer into steps that stand without the briefing, or refuse all of it."""
    proposed = answers.object_with("operations", answer)["operations"]
    return [step for raw in proposed if (step := _checked(raw, shown, scope))]


def _refuse(reason: str) -> None:
    refusals.add("consolidate", reason)


def _checked(raw: Json, shown: Briefing, scope: str) -> Operation | None:
    step = Operation(
        op=first_str(raw, "op"), cues=notebook.clean_cues(notebook.listed_in(raw.get("cues")))
    )
    targets = [n for n in answers.numbers(raw.get("note")) if 0 < n <= len(shown.notes)]
    if step.op not in OPERATIONS or (step.op != "add" and not targets):
        raise BadAnswer("an operation is unknown, or names a note that the model was not shown")
    cited = answers.numbers(raw.get("items"))
    if not all(0 < n <= len(shown.items) for n in cited) or (step.op == "add" and not cited):
        raise BadAnswer("an operation rests on no item that the model was shown")
    if step.op in _WRITING and not first_str(raw, "text"):
        raise BadAnswer("an operation has no text")
    items = [shown.items[number - 1] for number in cited]
    if step.op == "add":
        return _with_note(step, raw, items, "", scope)
    old = shown.notes[targets[0] - 1]
    aimed = step.replace(target=old.id, was=old.text)
    if step.op == "cues":
        return aimed
    if reason := _why_not_change(step.op, old, items, shown):
        _refuse(reason)
        # What it learned is still worth having, beside the note that it may not touch.
        is_news = items and step.op in _WRITING
        return _with_note(step.replace(op="add"), raw, items, "", scope) if is_news else None
    if step.op == "drop":
        return aimed
    return _with_note(aimed, raw, items, old.text if step.op == "update" else "", scope)


def _why_not_change(op: str, old: Note, items: list[Item], shown: Briefing) -> str:
    if old.id in shown.by_hand or old.scope == GLOBAL or old.is_rule:
        return "a change to a rule, or to one of the user's own notes"
    if op == "update" and not shown.is_whole(old):
        return "an update of a note that the model saw only in part"
    if not items:
        return "" if op == "drop" else "a change to a note, resting on no item"
    is_older = max(item.at for item in items) < old.date <= clock.horizon()
    if op != "update" and is_older and old.source == LEARNED:
        return "replacing a note with something older"
    return ""


def _with_note(step: Operation, raw: Json, items: list[Item], kept: str, scope: str) -> Operation:
    newest = items[-1]
    text = raw["text"]
    is_stray = terms.share(text, " ".join([kept, *(item.text for item in items)])) < _FAITHFUL
    if is_stray:
        text = f"{kept} {newest.text}"
        _refuse("a note's text strays from its items: theirs is kept")
    note = notebook.new(clip(text, NOTE_CHARS // 2), scope, LEARNED)
    # An extraction that an earlier release left waiting may hold a rule.
    if any(item.kind == "rule" for item in items):
        note.standing = "rule"
    note.topic = redact(first_str(raw, "topic")[:40].replace(",", " "))
    # A topic that spells a standing would become that standing in the file.
    if is_stray or any(word in note.topic.lower() for word in STANDING_TOPICS.values()):
        note.topic = ""
    note.topic = note.topic or markdown.NO_TOPIC
    note.turns = unique(turn for item in items for turn in item.turns)
    note.session = newest.session
    note.date = max(item.at for item in items) or note.date
    return step.replace(
        note=note, kind="fact", quote=newest.quote, cues=[] if is_stray else step.cues
    )


def guard(steps: list[Operation], notes: list[Note]) -> list[Operation]:
    """Keep one run from wiping out much of a project's notes."""
    total = sum(note.scope != GLOBAL for note in notes)
    drops = sum(step.op == "drop" for step in steps)
    if drops > min(10, max(1, total // 5)):
        raise BadAnswer(f"the model would drop {drops} of {total} notes at once")
    rewriting = [step for step in steps if step.target and step.note]
    if len(rewriting) <= max(3, total // 4):
        return steps
    _refuse("rewriting many notes at once: the new texts are added beside them")
    return [step.replace(op="add") if step in rewriting else step for step in steps]
