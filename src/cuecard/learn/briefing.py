"""What one consolidation call is shown: all of a project's notes, as far as there is room."""

from __future__ import annotations

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import clip, one_line, unique
from cuecard.learn import answers
from cuecard.model.changes import Item
from cuecard.model.notes import Note
from cuecard.search import terms

OPERATIONS = ("add", "update", "supersede", "drop", "cues")
MOST_CUES = 8
_NEAR_EACH = 3
_MOST_CHANGED = 10
_NEAR_CHARS = 500
_FAR_CHARS = 90  # Enough to see that an item repeats it.


class Briefing(Record):
    items: list[Item]
    notes: list[Note]
    near: set[str]  # The ids of the notes that are shown whole,
    by_hand: set[str]  # and of those that the user wrote or reworded.

    def text(self) -> str:
        notes = [self._note_line(number, note) for number, note in enumerate(self.notes, 1)]
        items = [
            f"Item {number} ({item.kind}, {item.at[:10]}): {one_line(item.text)}"
            for number, item in enumerate(self.items, 1)
        ]
        return "\n".join(["NOTES:", *(notes or ["(none)"]), "", "ITEMS:", *(items or ["(none)"])])

    def is_whole(self, note: Note) -> bool:
        return len(note.text) <= (_NEAR_CHARS if note.id in self.near else _FAR_CHARS)

    def _note_line(self, number: int, note: Note) -> str:
        is_near = note.id in self.near
        marks = [
            note.date[:10] if is_near else "",
            "rule" if note.is_rule else "",
            "the user's own" if note.id in self.by_hand else "",
            "needs cues" if is_near and needs_cues(note) else "",
        ]
        text = clip(note.text, _NEAR_CHARS if is_near else _FAR_CHARS)
        return f"Note {number} ({', '.join(unique(marks))}): {text}".replace(" (): ", ": ", 1)

    def schema(self) -> Json:
        words = {"type": "string"}
        item = {"enum": list(range(1, len(self.items) + 1)) or [0]}
        note = {"enum": list(range(1, len(self.notes) + 1))}
        cues = answers.list_of({"type": "string", "maxLength": 40}, MOST_CUES, 3)
        written: Json = {"text": words, "topic": words, "cues": cues}
        rests_on = answers.list_of(item, 6, 1)
        forms = []
        if self.items:
            forms.append(answers.shape(items=rests_on, op={"enum": ["add"]}, **written))
        if self.items and self.notes:
            replacing = {"enum": ["update", "supersede"]}
            forms.append(answers.shape(items=rests_on, op=replacing, note=note, **written))
        if self.notes:
            may_rest_on = answers.list_of(item, 6)
            forms.append(answers.shape(items=may_rest_on, op={"enum": ["drop"]}, note=note))
            forms.append(answers.shape(op={"enum": ["cues"]}, note=note, cues=cues))
        most = len(self.items) + len(self.notes)
        return answers.shape(operations=answers.list_of({"anyOf": forms}, most))


def needs_cues(note: Note) -> bool:
    """A rule is given anyway."""
    return note.standing == "note" and not note.cues


def _by_nearness(items: list[Item], notes: list[Note]) -> list[Note]:
    """Return each item's nearest note, then each one's second nearest, and so on."""
    stems = [terms.stems(f"{note.topic} {note.text}") for note in notes] if items else []
    rankings = []
    for item in items:
        own = terms.stems(item.text)
        shares = [len(own & other) / (len(own | other) or 1) for other in stems]
        rankings.append(sorted(range(len(notes)), key=shares.__getitem__, reverse=True))
    return [notes[at] for at in dict.fromkeys(at for rank in zip(*rankings) for at in rank)]


def prepare(
    items: list[Item], notes: list[Note], changed: list[Note], by_hand: set[str], room: int
) -> Briefing:
    """Show whole the notes nearest to the items, those lately changed and some without cues."""
    notes = [note for note in notes if note.standing != "unconfirmed"]
    ranked = _by_nearness(items, notes)
    uncued = list(filter(needs_cues, reversed(notes)))[: room // (6 * _NEAR_CHARS)]
    edited = [note for note in changed if note.id in by_hand][-_MOST_CHANGED:]
    near = [*uncued, *ranked[: _NEAR_EACH * len(items)], *edited]
    shown = {note.id: note for note in near[: room // (2 * _NEAR_CHARS)]}
    near_ids = set(shown)
    far = [note for note in ranked if not note.is_rule]  # A rule matters only if it is near.
    shown |= {note.id: note for note in far[: room // (4 * _FAR_CHARS)]}
    return Briefing(items=items, notes=list(shown.values()), near=near_ids, by_hand=by_hand)
