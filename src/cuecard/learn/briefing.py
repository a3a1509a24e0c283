"""What one consolidation call is shown. Its size does not grow with the number of notes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuecard.core.text import clip, one_line
from cuecard.learn import answers
from cuecard.memory import terms
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

OPERATIONS = ("add", "update", "supersede", "drop", "cues")
_RELATED_EACH, _MOST_NOTES, _MOST_CHANGED, _NOTE_CHARS = 3, 50, 10, 500


@dataclass
class Briefing:
    items: list[Json]
    notes: list[Note]
    # The ids of the notes that the user wrote or reworded.
    by_hand: set[str]

    def text(self) -> str:
        lines = ["NOTES:", *(self._note_line(n, note) for n, note in enumerate(self.notes, 1))]
        lines += [*([] if self.notes else ["(none)"]), "", "ITEMS:"]
        for number, item in enumerate(self.items, 1):
            lines.append(
                f"Item {number} ({item['kind']}, {item['at'][:10]}): {one_line(item['text'])}"
            )
        return "\n".join([*lines, *([] if self.items else ["(none)"])])

    def _note_line(self, number: int, note: Note) -> str:
        marks = [
            note.date[:10],
            "the user's own" * (note.id in self.by_hand),
            "needs cues" * (not note.cues),
        ]
        return f"Note {number} ({', '.join(filter(None, marks))}): {clip(note.text, _NOTE_CHARS)}"

    def schema(self) -> Json:
        words, cited = {"type": "string"}, {"enum": list(range(1, len(self.items) + 1)) or [0]}
        cues = answers.list_of({"type": "string", "maxLength": 40}, 25, 5)
        note = {"enum": list(range(1, len(self.notes) + 1))}
        written: Json = {"text": words, "topic": words, "cues": cues}
        rests_on = answers.list_of(cited, 6, 1)
        forms = (
            [answers.shape(items=rests_on, op={"enum": ["add"]}, **written)] if self.items else []
        )
        if self.notes and self.items:
            forms.append(
                answers.shape(
                    items=rests_on, op={"enum": ["update", "supersede"]}, note=note, **written
                )
            )
            forms.append(
                answers.shape(items=answers.list_of(cited, 6), op={"enum": ["drop"]}, note=note)
            )
        if uncued := [number for number, found in enumerate(self.notes, 1) if not found.cues]:
            forms.append(answers.shape(op={"enum": ["cues"]}, note={"enum": uncued}, cues=cues))
        most = len(self.items) + len(uncued) + bool(self.notes)
        return answers.shape(operations=answers.list_of({"anyOf": forms}, most))


def prepare(
    items: list[Json], notes: list[Note], changed: list[Note], by_hand: set[str], uncued: int
) -> Briefing:
    """Choose the notes nearest to each item, those lately changed, and some without cues."""
    stems = [terms.stems(f"{note.topic} {note.text}") for note in notes] if items else []
    nearest = []
    for item in items:
        own = terms.stems(item["text"])
        shares = [len(own & other) / (len(own | other) or 1) for other in stems]
        best = sorted(range(len(stems)), key=shares.__getitem__, reverse=True)[:_RELATED_EACH]
        nearest += [(rank, notes[at]) for rank, at in enumerate(best) if shares[at]]
    related = [note for _, note in sorted(nearest, key=lambda pair: pair[0])]
    without = [note for note in reversed(notes) if not note.cues][:uncued]
    chosen = {note.id: note for note in [*without, *related, *changed[-_MOST_CHANGED:]]}
    return Briefing(items, list(chosen.values())[: min(_MOST_NOTES, 5 * uncued)], by_hand)
