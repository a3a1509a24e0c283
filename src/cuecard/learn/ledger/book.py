"""A project's ledger beside its notes, and keeping the two in step."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base import clock
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import unique
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.learn.ledger import lines
from cuecard.learn.ledger.lines import Line
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import history, notebook, ownership
from cuecard.notes.drafts import Draft
from cuecard.notes.ownership import LEARNED
from cuecard.recall import announcements
from cuecard.search import dates

_MOST_LINES = 400
_MOST_HEARD_ONCE = 40  # That are given on the model's word alone.
# Of a remark that never returned. They count back from the ledger's latest entry, not from today.
_DAYS_GIVEN = 60
_DAYS_KEPT = 240
_NOTED_TURNS = 4


class Book:
    """Its lines are those of the ledger, and one for each rule that the ledger has not met."""

    def __init__(self, project: Project, draft: Draft) -> None:
        self.project = project
        self.draft = draft
        self._scopes = project.scopes
        self.lines = {line.id: line for line in lines.read(project.tags)}
        for rule in self.rules():
            unmet = Line(id=rule.id, scope=project.tag, lasts="said", had_note=True)
            self.lines.setdefault(rule.id, unmet)
        for line in self.lines.values():
            if note := self.note_of(line):
                line.text = note.text
                if not line.had_note:  # The user undid its leaving.
                    line.lasts = "said"
                    line.had_note = True
        notes = [note for line in self.lines.values() if (note := self.note_of(line))]
        self._users = ownership.users_own(notes, history.read())
        self._users.update(note.id for note in notes if note.scope == GLOBAL)

    def rules(self) -> list[Note]:
        notes = self.draft.live.values()
        return [note for note in notes if note.is_rule and note.scope in self._scopes]

    def note_of(self, line: Line) -> Note | None:
        """One that the user has moved to another project is gone from this one."""
        note = self.draft.live.get(line.id)
        return note if note and note.scope in self._scopes else None

    def is_users(self, line: Line) -> bool:
        """Only they may change a rule of their own, or one for every project."""
        return line.id in self._users

    def is_dropped(self, line: Line) -> bool:
        return line.had_note and not self.note_of(line)

    def said_at(self, line: Line) -> str:
        note = self.note_of(line)
        return min(max(line.last_at, note.date if note else ""), clock.iso())

    def retire(self, line: Line, op: str) -> None:
        if note := self.note_of(line):
            self.draft.remove(note, Change(op=op))
        line.had_note = False

    def state_of(self, line: Line) -> str:
        """Return "rule", "unconfirmed" or "note", or else "dropped" or "heard"."""
        if note := self.note_of(line):
            return note.standing
        return "dropped" if line.had_note else "heard"

    def shown(self, line: Line) -> Json:
        """Return a line as `ledger --json` does."""
        quotes = [
            {"at": one.at, "quote": one.quote, "session": one.session, "turn": one.turn}
            for one in line.tellings
        ]
        return {
            "id": line.id,
            "text": redact(line.text),
            "state": self.state_of(line),
            "times": len(line.tellings),
            "risky": line.is_risky,
            "quotes": quotes,
        }

    def heard(self) -> list[Line]:
        """Return the lines that some chat has said, the most repeated first."""
        found = [line for line in self.lines.values() if line.tellings]
        return sorted(found, key=lambda line: (len(line.tellings), line.last_at), reverse=True)


def project_of(tag: str) -> Project:
    """Return the project that has this tag now, as its own or as a former one."""
    known = projects.known()
    heirs = (project for project in known.values() if tag in project.tags)
    return known.get(tag) or next(heirs, None) or Project(tag=tag)


def read(project: Project) -> Book:
    return Book(project, Draft())


def change(project: Project, by: str, edit: Callable[[Book], object]) -> None:
    """Edit the ledger, and bring the rules in step with it, as one change."""
    kept: list[Line] = []

    def apply(draft: Draft) -> None:
        book = Book(project, draft)
        edit(book)
        kept[:] = _settled(book)

    notebook.change(by, apply, then=lambda: lines.save(project.tags, kept))


def _settled(book: Book) -> list[Line]:
    """Give, update or withdraw each line's rule. Return the lines that stay in the ledger."""
    heard = book.heard()
    latest = min(max((line.last_at for line in heard), default=""), clock.iso())

    def age(line: Line) -> int:
        return (dates.day_of(latest) or 0) - (dates.day_of(line.last_at) or 0)

    single = [line for line in heard if len(line.tellings) == 1 and line.lasts != "no"]
    single = [line for line in single if line.lasts == "said" or age(line) <= _DAYS_GIVEN]
    single.sort(key=lambda line: line.lasts != "said")
    trusted = {line.id for line in single[:_MOST_HEARD_ONCE]}
    for line in heard:
        is_borne_out = len(line.tellings) > 1 or line.id in trusted
        is_mostly_kept = line.lasts == "said" or len(line.exceptions) < len(line.tellings)
        _follow(book, line, is_due=is_borne_out and is_mostly_kept)
    fresh = [
        one for one in heard if one.had_note or len(one.tellings) > 1 or age(one) <= _DAYS_KEPT
    ]
    fresh.sort(key=lambda line: not line.had_note)
    staying = {line.id for line in fresh[:_MOST_LINES]}
    return [line for line in book.lines.values() if line.id in staying]


def _follow(book: Book, line: Line, *, is_due: bool) -> None:
    note = book.note_of(line)
    if not note:
        if is_due and not line.had_note:
            _give(book, line)
    elif book.is_users(line):
        if note.is_ours and note.scope != GLOBAL:
            _set_counts(book, note, note.replace(times=len(line.tellings)))
    elif is_due or note.source != LEARNED:
        _update(book, note, line)
    else:
        book.retire(line, "drop")


def counted(note: Note, line: Line) -> Note:
    tellings = [line.tellings[0], *line.tellings[1:][1 - _NOTED_TURNS :]]
    own_turns = [] if note.source == LEARNED else note.turns[:_NOTED_TURNS]
    return note.replace(
        times=len(line.tellings),
        date=max(note.date, line.last_at),
        session=tellings[0].session,
        turns=unique(own_turns + [telling.turn for telling in tellings]),
        cues=line.cues or note.cues,
    )


def _give(book: Book, line: Line) -> None:
    waits = line.is_risky or bool(line.against)
    rule = Note(id=line.id, text=line.text, scope=line.scope, source=LEARNED, against=line.against)
    rule = counted(rule, line).replace(standing="unconfirmed" if waits else "rule")
    line.had_note = True
    book.draft.add(rule, Change(op="add"))
    announcements.post_rule(rule)


def _update(book: Book, note: Note, line: Line) -> None:
    recounted = counted(note, line)
    if line.text == note.text:
        _set_counts(book, note, recounted)
        return
    reworded = recounted.replace(text=line.text)
    if line.is_risky:
        reworded.standing = "unconfirmed"
    book.draft.replace(note, reworded, Change(op="update"))
    if reworded.standing != note.standing:
        announcements.post_rule(reworded)


def _set_counts(book: Book, note: Note, recounted: Note) -> None:
    if recounted != note:
        book.draft.annotate(recounted)
