"""Entering checked remarks in the ledger."""

from __future__ import annotations

from cuecard.base.text import gist
from cuecard.learn.ledger import lines
from cuecard.learn.ledger.book import Book
from cuecard.learn.ledger.lines import Line
from cuecard.learn.ledger.remarks import Remark
from cuecard.notes import notebook
from cuecard.notes.ownership import LEARNED


def enter(book: Book, remark: Remark) -> None:
    heard = remark.line
    old = book.lines.get(remark.target)
    if remark.relation == "new":
        _add(book, heard)
    elif not old:
        return  # It was erased while the model read.
    elif remark.relation == "again":
        _count(book, old, heard)
    elif remark.relation == "exception":
        old.exceptions = lines.united(old.exceptions, heard.tellings)
    elif book.is_dropped(old):
        if remark.relation == "reverses":
            _add(book, heard)
    elif heard.last_at >= book.said_at(old):  # An old chat that is read late changes nothing.
        _change(book, old, remark)


def _add(book: Book, heard: Line) -> None:
    if not heard.text:
        return
    for old in book.lines.values():
        if gist(old.text) == gist(heard.text):
            old.tellings = lines.united(old.tellings, heard.tellings)
            return
    heard.id = notebook.new(heard.text, heard.scope, LEARNED).id
    book.lines.setdefault(heard.id, heard)


def _count(book: Book, old: Line, heard: Line) -> None:
    old.tellings = lines.united(old.tellings, heard.tellings)
    # A rewording may not slip in a permission.
    is_safe = old.is_risky or not heard.is_risky
    if heard.text and is_safe and not (book.is_users(old) or book.is_dropped(old)):
        old.text = heard.text
        old.cues = heard.cues or old.cues


def _change(book: Book, old: Line, remark: Remark) -> None:
    heard = remark.line
    if book.is_users(old):
        _add(book, heard.replace(against=[old.id], lasts="said"))
    elif remark.relation == "narrows":
        old.text = heard.text
        old.is_risky = heard.is_risky
        old.cues = heard.cues or old.cues
        old.tellings = lines.united(old.tellings, heard.tellings)
    else:
        book.retire(old, "supersede")
        del book.lines[old.id]
        # Code or the agent may have made the new rule already.
        said_in = {telling.turn for telling in heard.tellings}
        if all(said_in.isdisjoint(rule.turns) for rule in book.rules() if rule.source != LEARNED):
            _add(book, heard)
