"""Checking the operations that a model proposes. The model proposes, and code decides."""

from __future__ import annotations

from cuecard.base.jsontext import first_str
from cuecard.base.limits import NOTE_CHARS
from cuecard.base.redact import redact
from cuecard.base.text import clip, unique
from cuecard.learn import answers, instructions
from cuecard.learn.answers import BadAnswer
from cuecard.learn.briefing import OPERATIONS
from cuecard.model import GLOBAL, STANDING_TOPICS, Operation
from cuecard.notes import markdown, notebook
from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.learn.briefing import Briefing
    from cuecard.model import Item, Note


# Shares of one text's words that another must hold.
_FAITHFUL = 0.34  # Of a note's, in its items. With less, the model made it up.
_WHOLE = 0.3  # Of an item's, in its note. With less, the note is a stub.
_DUPLICATE = 0.6  # Of a note's, in the one that makes it needless.


def validate(answer: str, shown: Briefing, scope: str) -> list[Operation]:
    """Turn an answer into steps that stand without the briefing, or refuse all of it."""
    proposed = answers.object_with("operations", answer)["operations"]
    return [_checked(raw, shown, scope) for raw in proposed]


def _checked(raw: Json, shown: Briefing, scope: str) -> Operation:
    step = Operation(
        op=first_str(raw, "op"), cues=notebook.clean_cues(notebook.cues_in(raw.get("cues")))
    )
    targets = [n for n in answers.numbers(raw.get("note")) if 0 < n <= len(shown.notes)]
    if step.op not in OPERATIONS or (step.op != "add" and not targets):
        raise BadAnswer("an operation is unknown, or names a note that the model was not shown")
    old = None
    if step.op != "add":
        old = shown.notes[targets[0] - 1]
        step.target = old.id
        step.was = old.text
    if step.op == "cues":
        return step
    cited = answers.numbers(raw.get("items"))
    is_complete = step.op == "drop" or (cited and first_str(raw, "text"))
    if not (is_complete and all(0 < n <= len(shown.items) for n in cited)):
        raise BadAnswer("an operation has no text, or rests on no item that the model was shown")
    items = [shown.items[number - 1] for number in cited]
    if old and step.op == "drop":
        return step if _may_drop(old, items, shown, scope) else step.replace(op="cues", cues=[])
    if old and not _may_replace(old, items, shown, scope):
        # What it learned is still worth having, beside the note that it may not touch.
        step = Operation(op="add", cues=step.cues)
    return _with_note(step, raw, items, old if step.op == "update" else None, scope)


def _may_replace(old: Note, items: list[Item], shown: Briefing, scope: str) -> bool:
    """The user's own notes stand. A rule gives way only to their newer words, on its subject."""
    if old.id in shown.by_hand or (old.scope == GLOBAL and _scope(items, scope) != GLOBAL):
        return False
    if not terms.share(old.text, " ".join(item.text for item in items)):
        return False
    is_newer = max(item.at for item in items) >= old.date
    if old.is_rule:
        return is_newer and any(item.kind == "preference" for item in items)
    return is_newer or old.source != "learned"


def _may_drop(old: Note, items: list[Item], shown: Briefing, scope: str) -> bool:
    if old.is_rule or old.id in shown.by_hand or old.scope == GLOBAL:
        return False
    others = (other for other in shown.notes if other is not old)
    if any(terms.share(old.text, other.text) >= _DUPLICATE for other in others):
        return True
    return bool(items) and _may_replace(old, items, shown, scope)


def _scope(items: list[Item], scope: str) -> str:
    """A note reaches every project only where the user said that it should."""
    for item in items:
        if not (item.kind == "preference" and instructions.is_for_every_project(item.quote)):
            return scope
    return GLOBAL


def _with_note(
    step: Operation, raw: Json, items: list[Item], merged: Note | None, scope: str
) -> Operation:
    kept = merged.text if merged else ""
    newest = items[-1]
    text = raw["text"]
    is_stray = terms.share(text, " ".join([kept, *(item.text for item in items)])) < _FAITHFUL
    # A text that comes from nowhere, or keeps next to nothing, gives way to the item's own.
    if is_stray or terms.share(newest.text, text) < _WHOLE:
        text = f"{kept} {newest.text}"
    note = notebook.new(clip(text, NOTE_CHARS // 2), _scope(items, scope), "learned")
    note.topic = redact(first_str(raw, "topic")[:40].replace(",", " "))
    # A topic that spells a standing would become that standing in the file.
    if is_stray or any(word in note.topic.lower() for word in STANDING_TOPICS.values()):
        note.topic = ""
    note.topic = note.topic or markdown.NO_TOPIC
    note.turns = unique(turn for item in items for turn in item.turns)
    note.session = newest.session
    note.date = max(item.at for item in items) or note.date
    is_preference = all(item.kind == "preference" for item in items)
    step = step.replace(
        note=note, kind="preference" if is_preference else "fact", quote=newest.quote
    )
    return step.replace(cues=[]) if is_stray else step


def guard(steps: list[Operation], total: int) -> list[Operation]:
    """Keep one run from wiping out much of a project's `total` notes."""
    drops = sum(step.op == "drop" for step in steps)
    if drops > min(10, max(1, total // 5)):
        raise BadAnswer(f"the model would drop {drops} of {total} notes at once")
    if sum(step.op in ("update", "supersede") for step in steps) > max(3, total // 4):
        return [step.replace(op="add") if step.note else step for step in steps]
    return steps
