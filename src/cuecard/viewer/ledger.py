"""What the user keeps telling their agents, as the page shows it."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.base.text import one_line
from cuecard.learn.ledger import book, choices
from cuecard.learn.ledger.book import Book
from cuecard.learn.ledger.lines import MOST_TELLINGS, Line
from cuecard.notes import undo
from cuecard.viewer.requests import Request


def listing(request: Request) -> Json:
    ledger = book.read(request.project)
    rows = [_row(ledger, line) for line in ledger.heard()]
    found = [row for row in rows if request.is_found_in(_searched(row))]
    return request.page(found, dict)


def _searched(shown: Json) -> str:
    return " ".join([shown["id"], shown["text"], *(one["quote"] for one in shown["quotes"])])


def _row(ledger: Book, line: Line) -> Json:
    is_capped = len(line.tellings) >= MOST_TELLINGS  # The ledger keeps only the latest.
    return {**ledger.shown(line), "is_own": ledger.is_users(line), "is_capped": is_capped}


def details(request: Request) -> Json:
    ledger = book.read(request.project)
    line = choices.find(ledger, request.text("id"))
    live = ledger.draft.live
    note = ledger.note_of(line)
    rivals = note.against if note else []
    against = [redact(live[name].text) for name in rivals if name in live]
    return {**_row(ledger, line), "against": against}


def keep(request: Request) -> Json:
    """A yes counts only for the words that the user saw, and learning may have changed them."""
    name = request.text("id")
    shown = redact(choices.find(book.read(request.project), name).text)
    if request.text("was") != shown:
        raise CuecardError(f'it was reworded meanwhile, and now reads "{shown}"')
    typed = one_line(request.fields.get("text", shown))
    if not typed:
        raise CuecardError("the rule is empty")
    # The page was shown a masked copy, which must not replace what the user wrote.
    text = "" if typed == shown else typed
    if redact(text) != text:
        raise CuecardError("that seems to hold a secret: name a variable in its place")
    return {"batch": choices.keep(request.project, name, text)}


def drop(request: Request) -> Json:
    return {"batch": choices.drop(request.project, request.text("id"))}


def hear_again(request: Request) -> Json:
    if batch := request.text("batch"):  # It was kept as a rule.
        undo.undo_batch(batch)
    choices.hear_again(request.project, request.text("id"))
    return {}
