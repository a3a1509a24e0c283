"""Erasing from the ledger, and merging another store's into it."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base import jsontext
from cuecard.chats.tombstones import Tombstones
from cuecard.learn.ledger import book, lines
from cuecard.learn.ledger.book import Book
from cuecard.learn.ledger.lines import Line, Telling
from cuecard.model.erasures import Erasure
from cuecard.notes import history
from cuecard.notes.ownership import LEARNED
from cuecard.store import locks


def keep_only(line: Line, stays: Callable[[Telling], bool]) -> Line:
    tellings = list(filter(stays, line.tellings))
    return line.replace(tellings=tellings, exceptions=list(filter(stays, line.exceptions)))


def erase(erasure: Erasure) -> None:
    """A line goes with the last chat that said it. Otherwise its count falls."""

    def stays(telling: Telling) -> bool:
        return telling.session not in erasure.sessions and telling.turn not in erasure.turns

    def edit(ledger: Book) -> None:
        for name, line in ledger.lines.items():
            left = keep_only(line, stays)
            note = ledger.draft.live.get(name)
            is_ledgers = not note or (note.source == LEARNED and not ledger.is_users(line))
            if name in erasure.notes:
                left.tellings = []
            elif line.tellings and not left.tellings and is_ledgers:
                erasure.notes.add(name)  # So that its rule and its history go too.
            ledger.lines[name] = left

    for tag in lines.tags():
        held = lines.read([tag])
        if tag in erasure.projects:
            with locks.lane("notes"):
                lines.save([tag], [])
        elif any(line.id in erasure.notes or keep_only(line, stays) != line for line in held):
            book.change(book.project_of(tag), history.UPGRADE, edit)


def expire(erasure: Erasure) -> None:
    """A turn that has outlived the retention period still counts, but its quote goes."""
    with locks.lane("notes"):
        for tag in lines.tags():
            held = lines.read([tag])
            tellings = [one for line in held for one in line.tellings + line.exceptions]
            if old := [one for one in tellings if one.quote and one.at < erasure.before]:
                for telling in old:
                    telling.quote = ""
                lines.save([tag], held)


def merge(text: str, erased_elsewhere: set[str]) -> None:
    """Take in an exported ledger, less what was erased here. Call it under the notes' lock."""
    gone = Tombstones()
    erased = {change.old.id for change in history.read() if change.old and not change.old.text}
    erased |= erased_elsewhere
    theirs = [Line.from_json(jsontext.object_in(row)) for row in text.split("\n")]
    for tag in {line.scope for line in theirs}:
        if tag and not gone.since("project", tag):
            take(tag, [line for line in theirs if line.id not in erased])


def take(tag: str, theirs: list[Line]) -> None:
    """Unite another store's lines of a project with ours. Call it under the notes' lock."""
    gone = Tombstones()
    held = {line.id: line for line in lines.read([tag])}
    for line in theirs:
        left = keep_only(line, lambda telling: not gone.cover(telling.session, telling.turn))
        if line.scope == tag and left.tellings:
            own = held.setdefault(line.id, left)
            own.tellings = lines.united(own.tellings, left.tellings)
            own.exceptions = lines.united(own.exceptions, left.exceptions)
            own.had_note = own.had_note or left.had_note
    lines.save([tag], list(held.values()))
