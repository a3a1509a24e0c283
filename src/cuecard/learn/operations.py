"""Checking the operations that a model proposes. The model proposes, and code decides."""

from __future__ import annotations

from cuecard.base import clock
from cuecard.base.jsontext import Json, first_str, strings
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
from cuecard.search import terms

_WRITING = ("add", "update", "supersede")
# Shares of one text's words that another must hold.
_FAITHFUL = 0.34  # Of a note's, in its items. With less, the model made it up.
_WHOLE = 0.3  # Of an item's, in its note. With less, the note is a stub.
_DUPLICATE = 0.6  # Of a note's, in the one that makes it needless.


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
        return _with_note(step, raw, items, None, scope)
    old = shown.notes[targets[0] - 1]
    step = step.replace(target=old.id, was=old.text)
    if step.op == "cues":
        return step
    if step.op in _WRITING and items:
        return _replacing(step, raw, items, old, shown, scope)
    if reason := _why_not_settle(step.op, old, items, shown):
        _refuse(reason)
        return None
    if step.op in _WRITING:
        return _reworded(step, raw["text"], old, shown)
    return step


def _is_automatic_rule(note: Note, shown: Briefing) -> bool:
    return note.standing != "note" and note.id not in shown.by_hand


def _why_not_settle(op: str, old: Note, items: list[Item], shown: Briefing) -> str:
    if old.id in shown.by_hand:
        return "a change to one of the user's own notes"
    if op == "confirm" and old.against:
        return "confirming a rule that disagrees with another"
    if _is_automatic_rule(old, shown):
        return ""
    if op != "drop":
        return "a change to a note, resting on no item"
    others = (other for other in shown.notes if other is not old)
    is_repeat = any(terms.share(old.text, other.text) >= _DUPLICATE for other in others)
    is_outdated = bool(items) and _may_replace(old, items, shown)
    if old.scope != GLOBAL and (is_repeat or is_outdated):
        return ""
    return "dropping a note that nothing repeats or contradicts"


def _reworded(step: Operation, text: str, old: Note, shown: Briefing) -> Operation | None:
    said = " ".join(note.text for note in shown.notes if note.standing != "note")
    if terms.share(text, said) < _FAITHFUL:
        _refuse("a rewording that comes from nowhere")
        return None
    worded = clip(text, NOTE_CHARS // 2)
    note = old.replace(text=notebook.new(worded, old.scope, "learned").text, source="learned")
    return step.replace(op="update", note=note)


def _replacing(
    step: Operation, raw: Json, items: list[Item], old: Note, shown: Briefing, scope: str
) -> Operation | None:
    if _may_replace(old, items, shown):
        return _with_note(step, raw, items, old, scope)
    is_own_rule = old.is_rule and old.id in shown.by_hand
    if is_own_rule and step.op == "update":
        _refuse("a change to one of the user's own notes")
        return None
    # What it learned is still worth having, beside the note that it may not touch.
    added = _with_note(Operation(op="add", cues=step.cues), raw, items, None, scope)
    if is_own_rule and added.note:
        added.note = added.note.replace(standing="unconfirmed", against=[old.id])
    else:
        _refuse("replacing a note that is the user's own, newer or unrelated: both are kept")
    return added


def _may_replace(old: Note, items: list[Item], shown: Briefing) -> bool:
    """The user's own notes stand. Another gives way to something newer, on its subject."""
    if old.id in shown.by_hand or old.scope == GLOBAL:
        return False
    is_newer = max(item.at for item in items) >= old.date or old.date > clock.horizon()
    if old.standing != "note":
        return is_newer
    if not terms.share(old.text, " ".join(item.text for item in items)):
        return False
    return is_newer or old.source != "learned"


def _is_rule(raw: Json, items: list[Item], old: Note | None) -> bool:
    """A rule rests on the user's own words: stated as lasting, or said in two chats."""
    wishes = [item for item in items if item.is_users_wish]
    is_stated = any(item.kind == "rule" for item in wishes)
    if old and old.is_rule:
        return bool(wishes) and raw.get("always") is not False
    if raw.get("always") is not True:
        return is_stated and "always" not in raw
    chats = {item.session for item in wishes}
    if old and wishes and old.turns:
        chats.add(old.session)
    if is_stated or len(chats) > 1:
        return True
    _refuse("a rule that was neither stated as lasting nor said in two chats: it is a note")
    return False


def _add_guards(rule: Note, raw: Json) -> None:
    """A guard stops the agent, so it may name only what its rule does."""
    said = set(terms.words(rule.text.lower()))

    def supported(key: str) -> list[str]:
        proposed = [pattern for pattern in strings(raw.get(key)) if "`" not in pattern]
        named = [set(terms.words(pattern[:100].lower())) for pattern in proposed]
        kept = [pattern[:100] for pattern, words in zip(proposed, named) if words and words <= said]
        if kept != strings(raw.get(key)):
            _refuse("a guard that names what its rule does not")
        return kept

    notebook.set_guards(rule, supported("guards"), supported("guard_paths"))


def _with_note(
    step: Operation, raw: Json, items: list[Item], old: Note | None, scope: str
) -> Operation:
    kept = old.text if old and step.op == "update" else ""
    newest = items[-1]
    text = raw["text"]
    is_stray = terms.share(text, " ".join([kept, *(item.text for item in items)])) < _FAITHFUL
    # A text that comes from nowhere, or keeps next to nothing, gives way to the item's own.
    if is_stray or terms.share(newest.text, text) < _WHOLE:
        text = f"{kept} {newest.text}"
        _refuse("a note's text strays from its items: theirs is kept")
    note = notebook.new(clip(text, NOTE_CHARS // 2), scope, "learned")
    if _is_rule(raw, items, old):
        note.standing = "rule"
        _add_guards(note, raw)
    note.topic = redact(first_str(raw, "topic")[:40].replace(",", " "))
    # A topic that spells a standing would become that standing in the file.
    if is_stray or any(word in note.topic.lower() for word in STANDING_TOPICS.values()):
        note.topic = ""
    note.topic = note.topic or markdown.NO_TOPIC
    note.turns = unique(turn for item in items for turn in item.turns)
    note.session = newest.session
    note.date = max(item.at for item in items) or note.date
    is_preference = all(item.is_users_wish for item in items)
    step = step.replace(
        note=note, kind="preference" if is_preference else "fact", quote=newest.quote
    )
    return step.replace(cues=[]) if is_stray else step


def guard(steps: list[Operation], notes: list[Note]) -> list[Operation]:
    """Keep one run from wiping out much of a project's notes. Automatic rules may all go."""
    rules = {note.id for note in notes if note.standing != "note"}
    total = sum(note.scope != GLOBAL for note in notes)
    drops = sum(step.op == "drop" and step.target not in rules for step in steps)
    if drops > min(10, max(1, total // 5)):
        raise BadAnswer(f"the model would drop {drops} of {total} notes at once")
    rewriting = [step for step in steps if step.target and step.note and step.target not in rules]
    if len(rewriting) <= max(3, total // 4):
        return steps
    _refuse("rewriting many notes at once: the new texts are added beside them")
    return [step.replace(op="add") if step in rewriting else step for step in steps]
