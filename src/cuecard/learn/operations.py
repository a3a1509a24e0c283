"""Checking the operations that a model proposes, and applying them to the notes as they are now."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

from cuecard.core.jsontext import as_str
from cuecard.core.limits import NOTE_CHARS
from cuecard.core.project import GLOBAL
from cuecard.core.text import clip, gist
from cuecard.learn import answers, instructions
from cuecard.learn.answers import BadAnswer
from cuecard.learn.briefing import OPERATIONS, Briefing
from cuecard.memory import history, notes, registry, terms
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_FAITHFUL, _WHOLE, _DUPLICATE = 0.34, 0.3, 0.6


def validate(answer: str, briefing: Briefing, scope: str) -> list[Json]:
    """Turn an answer into steps that stand without the briefing, or refuse all of it."""
    return [
        _step(op, briefing, scope) for op in answers.object_with("operations", answer)["operations"]
    ]


def _step(op: Json, briefing: Briefing, scope: str) -> Json:
    name, cited = op.get("op"), answers.numbers(op.get("items"))
    target = [n for n in answers.numbers(op.get("note")) if 0 < n <= len(briefing.notes)]
    if name not in OPERATIONS or (name != "add" and not target):
        raise BadAnswer("an operation is unknown, or names a note that the model was not shown")
    old = None if name == "add" else briefing.notes[target[0] - 1]
    cues = notes.cues_in(op.get("cues"))
    step: Json = {"op": name, "cues": notes.clean_cues(cues)}
    step |= {"target": old.id, "was": old.text} if old else {}
    if name == "cues":
        return step
    if not all(0 < n <= len(briefing.items) for n in cited) or (
        name != "drop" and not (cited and as_str(op.get("text")))
    ):
        raise BadAnswer("an operation has no text, or rests on no item that the model was shown")
    items = [briefing.items[number - 1] for number in cited]
    if old and name != "drop" and not _may_replace(old, items, briefing, scope):
        step, old = {"op": "add", "cues": step["cues"]}, None
    if old and name == "drop":
        return (
            step if _may_drop(old, items, briefing, scope) else {**step, "op": "cues", "cues": []}
        )
    return step | _written(op, items, old if name == "update" else None, scope)


def _may_replace(old: Note, items: list[Json], briefing: Briefing, scope: str) -> bool:
    """The user's own notes stand. A rule gives way only to their newer words, on its subject."""
    is_theirs = any(item["kind"] == "preference" for item in items)
    is_newer = max(item["at"] for item in items) >= old.date or (
        old.source != "learned" and not old.always
    )
    is_related = terms.share(old.text, " ".join(item["text"] for item in items)) > 0
    in_scope = old.scope != GLOBAL or _scope(items, scope) == GLOBAL
    return (
        old.id not in briefing.by_hand
        and in_scope
        and is_related
        and is_newer
        and (is_theirs or not old.always)
    )


def _may_drop(old: Note, items: list[Json], briefing: Briefing, scope: str) -> bool:
    if old.always or old.id in briefing.by_hand or old.scope == GLOBAL:
        return False
    repeats = any(
        terms.share(old.text, other.text) >= _DUPLICATE
        for other in briefing.notes
        if other is not old
    )
    return repeats or (bool(items) and _may_replace(old, items, briefing, scope))


def _scope(items: list[Json], scope: str) -> str:
    """A note reaches every project only where the user said that it should."""
    said = (
        item["kind"] == "preference" and instructions.is_for_every_project(item["quote"])
        for item in items
    )
    return GLOBAL if all(said) else scope


def _written(op: Json, items: list[Json], merged: Note | None, scope: str) -> Json:
    sources = " ".join([*(item["text"] for item in items), merged.text if merged else ""])
    text, newest = op["text"], items[-1]["text"]
    is_stray = terms.share(text, sources) < _FAITHFUL
    # A text that comes from nowhere, or keeps next to nothing, gives way to the item's own.
    if is_stray or terms.share(newest, text) < _WHOLE:
        text = f"{merged.text} {newest}" if merged else newest
    topic = as_str(op.get("topic"), "note")[:40].replace(",", " ")
    topic = "note" if is_stray or registry.ALWAYS in topic.lower() else topic
    note = notes.new(clip(text, NOTE_CHARS // 2), _scope(items, scope), "learned", topic=topic)
    note.turns = list(dict.fromkeys(turn for item in items for turn in item["turns"]))
    note.session, note.date = items[-1]["session"], max(item["at"] for item in items) or note.date
    kind = "preference" if all(item["kind"] == "preference" for item in items) else "fact"
    written = {"note": note.record(), "kind": kind, "quote": items[-1]["quote"]}
    return {**written, "cues": []} if is_stray else written


def guard(steps: list[Json], total: int) -> list[Json]:
    """Keep one run from wiping out much of a project's `total` notes."""
    if (drops := sum(step["op"] == "drop" for step in steps)) > min(10, max(1, total // 5)):
        raise BadAnswer(f"the model would drop {drops} of {total} notes at once")
    if sum(step["op"] in ("update", "supersede") for step in steps) > max(3, total // 4):
        return [{**step, "op": "add"} if "note" in step else step for step in steps]
    return steps


def apply(draft: notes.Draft, steps: list[Json], scopes: list[str], run: str) -> None:
    removed = history.gone(history.read(), draft.notes)
    hidden = history.hidden_turns(removed, draft.notes)
    forgotten = {
        gist(n.get("text", "")): n.get("session") for n in removed if n["op"] != "supersede"
    }
    for step in steps:
        old = draft.live.get(step.get("target", ""))
        # A note that the user changed or deleted while the model ran stays as they left it.
        if step["op"] != "add" and not (old and old.text == step["was"]):
            was_us = any(r.get("old", {}).get("id") == step["target"] for r in draft.records)
            if step["op"] != "supersede" and not was_us:
                continue
            step, old = {**step, "op": "add"}, None
        if "note" in step:
            note = registry.from_record({**step["note"], "cues": step["cues"]})
            if not hidden & set(note.turns) and forgotten.get(gist(note.text), "-") != note.session:
                _write(
                    draft,
                    step,
                    note,
                    old,
                    scopes,
                    {"run": run, "kind": step["kind"], "quote": step["quote"]},
                )
        elif old and step["op"] == "drop":
            draft.remove(old, "drop", run=run)
        elif old and step["cues"] and not old.cues:
            draft.set_cues(old, step["cues"])


def _write(
    draft: notes.Draft, step: Json, note: Note, old: Note | None, scopes: list[str], more: Json
) -> None:
    if same := draft.same_as(note, scopes):
        if note.cues and not same.cues:
            draft.set_cues(same, note.cues)
    elif not old or step["op"] == "add":
        draft.add(note, **more)
    elif step["op"] == "supersede":
        draft.replace(
            old,
            dataclasses.replace(note, topic=old.topic if old.always else note.topic),
            "supersede",
            **more,
        )
    elif old.always:
        draft.set_cues(
            old, notes.clean_cues(old.cues + note.cues)
        )  # A rule keeps the user's words.
    else:
        turns, cues = (
            list(dict.fromkeys(old.turns + note.turns)),
            notes.clean_cues(note.cues + old.cues),
        )
        draft.replace(
            old,
            dataclasses.replace(note, id=old.id, scope=old.scope, turns=turns, cues=cues),
            "update",
            **more,
        )
