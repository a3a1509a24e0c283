"""The user's word on a line of the ledger. A change to a note returns its batch, for undoing."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.config.projects import Project
from cuecard.learn.ledger import book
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
        line = find(Book(project, draft), name)
        old = draft.live.get(name)
        rule = (old or _note_for(line)).replace(standing="rule")
        if text:
            rule.text = notebook.new(text, rule.scope, ownership.USER).text
        if old:
            notebook.settle(draft, old, rule)
        else:
            draft.add(rule, Change(op="add"))
        return draft.batch

    return notebook.change("edit", edit)


def _note_for(line: Line) -> Note:
    note = notebook.new(line.text, line.scope, ownership.USER)
    return book.counted(note.replace(id=line.id), line)


def drop(project: Project, name: str) -> str:
    """It is not given again, however often it is said. One that was only heard has no batch."""
    batches = []

    def edit(ledger: Book) -> None:
        find(ledger, name).had_note = True
        if note := ledger.draft.live.get(name):
            ledger.draft.remove(note, Change(op="drop"))
            batches.append(ledger.draft.batch)

    book.change(project, "review", edit)
    return batches[-1] if batches else ""


def hear_again(project: Project, name: str) -> None:
    """Take back the dropping of a line that was only heard."""

    def edit(ledger: Book) -> None:
        find(ledger, name).had_note = name in ledger.draft.live

    book.change(project, "review", edit)
