"""What one consolidation call is shown. Its size does not grow with the number of notes."""

from __future__ import annotations

import itertools

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import clip, one_line, unique
from cuecard.learn import answers
from cuecard.model.changes import Item
from cuecard.model.notes import Note
from cuecard.search import terms

OPERATIONS = ("add", "update", "supersede", "drop", "cues", "confirm", "demote")
_RELATED_EACH = 3
_MOST_NOTES = 50
_MOST_RULES = 40
_MOST_CHANGED = 10
_NOTE_CHARS = 500


class Briefing(Record):
    items: list[Item]
    notes: list[Note]
    by_hand: set[str]  # The ids of the notes that the user wrote or reworded.

    def text(self) -> str:
        notes = [self._note_line(number, note) for number, note in enumerate(self.notes, 1)]
        items = [
            f"Item {number} ({item.kind}, {item.at[:10]}): {one_line(item.text)}"
            for number, item in enumerate(self.items, 1)
        ]
        return "\n".join(["NOTES:", *(notes or ["(none)"]), "", "ITEMS:", *(items or ["(none)"])])

    def _note_line(self, number: int, note: Note) -> str:
        marks = [note.date[:10]]
        if note.standing != "note":
            marks.append(note.standing)
        if note.id in self.by_hand:
            marks.append("the user's own")
        if needs_cues(note):
            marks.append("needs cues")
        return f"Note {number} ({', '.join(unique(marks))}): {clip(note.text, _NOTE_CHARS)}"

    def schema(self) -> Json:
        words = {"type": "string"}
        item = {"enum": list(range(1, len(self.items) + 1)) or [0]}
        note = {"enum": list(range(1, len(self.notes) + 1))}
        cues = answers.list_of({"type": "string", "maxLength": 40}, 25, 5)
        written: Json = {"always": {"type": "boolean"}, "text": words, "topic": words, "cues": cues}
        written |= dict.fromkeys(("guards", "guard_paths"), answers.list_of(words, 3))
        rests_on = answers.list_of(item, 6, 1)
        forms = []
        if self.items:
            forms.append(answers.shape(items=rests_on, op={"enum": ["add"]}, **written))
        if self.notes:
            replacing = {"enum": ["update", "supersede"]}
            may_rest_on = answers.list_of(item, 6)
            forms.append(answers.shape(items=may_rest_on, op=replacing, note=note, **written))
            settling = {"enum": ["drop", "confirm", "demote"]}
            forms.append(answers.shape(items=may_rest_on, op=settling, note=note))
        if uncued := [number for number, found in enumerate(self.notes, 1) if needs_cues(found)]:
            forms.append(answers.shape(op={"enum": ["cues"]}, note={"enum": uncued}, cues=cues))
        most = len(self.items) + len(self.notes)
        return answers.shape(operations=answers.list_of({"anyOf": forms}, most))


def needs_cues(note: Note) -> bool:
    """A rule is given anyway."""
    return note.standing == "note" and not note.cues


def needs_attention(note: Note) -> bool:
    # One that disagrees with another rule is the user's to settle.
    return needs_cues(note) or (note.standing == "unconfirmed" and not note.against)


def _nearest(items: list[Item], notes: list[Note]) -> list[Note]:
    """Return each item's nearest note, then each one's second nearest, and so on."""
    if not items:
        return []
    stems = [terms.stems(f"{note.topic} {note.text}") for note in notes]
    ranks: list[list[Note]] = [[] for _ in range(_RELATED_EACH)]
    for item in items:
        own = terms.stems(item.text)
        shares = [len(own & other) / (len(own | other) or 1) for other in stems]
        best = sorted(range(len(notes)), key=shares.__getitem__, reverse=True)
        for rank, at in zip(ranks, best):
            if shares[at]:
                rank.append(notes[at])
    return list(itertools.chain(*ranks))


def prepare(
    items: list[Item], notes: list[Note], changed: list[Note], by_hand: set[str], uncued: int
) -> Briefing:
    """Choose the notes nearest to each item, those lately changed, some without cues, and rules."""
    without = list(filter(needs_cues, reversed(notes)))[:uncued]
    chosen = {
        note.id: note for note in [*without, *_nearest(items, notes), *changed[-_MOST_CHANGED:]]
    }
    most = min(_MOST_NOTES, 5 * uncued)
    shown = dict(list(chosen.items())[:most])
    # What overturns a rule may share no word with it.
    standing = [note for note in reversed(notes) if note.is_rule]
    doubtful = [note for note in notes if note.standing == "unconfirmed" and not note.against]
    for group in (standing, doubtful):
        shown |= {note.id: note for note in group[: min(_MOST_RULES, 3 * uncued)]}
    return Briefing(items=items, notes=list(shown.values()), by_hand=by_hand)
