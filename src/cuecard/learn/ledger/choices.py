"""The user's word on a line of the ledger. A change to a note returns its batch, for undoing."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.config.projects import Project
from cuecard.learn.ledger import book, lines
from cuecard.learn.ledger.book import Book
from cuecard.learn.ledger.lines import Line
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import notebook, ownership
from cuecard.notes.drafts import Draft


def find(ledger: Book, name: str) -> Line:
    if name not in ledger.lines:
        raise CuecardError("that line is no longer in the ledger")
    return ledger.lines[name]


def keep(project: Project, name: str, text: str = "") -> str:
    """Make it a rule of the user's own, in their words if they give any."""

    def edit(draft: Draft) -> str:
        ledger = Book(project, draft)
        line = find(ledger, name)
        old = ledger.note_of(line)
        rule = (old or _note_for(line)).replace(standing="rule")
        if text:
            rule.text = notebook.new(text, rule.scope, ownership.USER).text
        if old:
            notebook.settle(draft, old, rule)
        else:
            draft.add(rule, Change(op="add"))
        return draft.batch

    def mark_line() -> None:
        """So that if they forget the rule, it is not learned again."""
        held = lines.read(project.tags)
        for line in held:
            line.had_note |= line.id == name
        lines.save(project.tags, held)

    return notebook.change("edit", edit, then=mark_line)


def _note_for(line: Line) -> Note:
    note = notebook.new(line.text, line.scope, ownership.USER)
    return book.counted(note.replace(id=line.id), line)


def drop(project: Project, name: str) -> str:
    """It is not given again, however often it is said. One that was only heard has no batch."""
    batches = []

    def edit(ledger: Book) -> None:
        line = find(ledger, name)
        line.had_note = True
        if note := ledger.note_of(line):
            ledger.draft.remove(note, Change(op="drop"))
            batches.append(ledger.draft.batch)

    book.change(project, "review", edit)
    return batches[-1] if batches else ""


def hear_again(project: Project, name: str) -> None:
    """Take back the dropping or keeping of a line that was only heard."""

    def edit(ledger: Book) -> None:
        line = find(ledger, name)
        line.had_note = bool(ledger.note_of(line))

    book.change(project, "review", edit)
