"""Checking what a model took from a chat against the chat. Only the unsupported is refused."""

from __future__ import annotations

import re

from cuecard.base.jsontext import Json, first_str
from cuecard.base.redact import clean
from cuecard.base.text import one_line, unique
from cuecard.chats import own_words
from cuecard.learn import answers, refusals
from cuecard.learn.backlog import Piece
from cuecard.model.changes import Item
from cuecard.search import terms

KINDS = ("rule", "preference", "failure", "fact")
_SHORTEST_QUOTE = 6
_SPEAKS_FOR_USER = re.compile(
    r"(?i)\buser(?:'s)? (?:\w+ )?(?:want|prefer|like|ask|insist|require|expect|instruct)"
)


def borne_out(raw: Json, batch: list[Piece]) -> Item | None:
    item = _read(raw)
    cited = [batch[n - 1] for n in answers.numbers(raw.get("turns")) if 0 < n <= len(batch)]
    # A small model often miscounts the turn.
    piece = next((piece for piece in [*cited, *batch] if _is_quoted(item, piece)), None)
    if reason := _fault(item, piece):
        refusals.add("extract", reason)
    if reason or not piece:
        return None
    turns = [piece.turn.id]
    if piece in cited:
        turns += [other.turn.id for other in cited if other.chat is piece.chat]
    return item.replace(
        quote=item.quote[:300], at=piece.turn.at, turns=unique(turns), session=piece.chat.session
    )


def _read(raw: Json) -> Item:
    quote = one_line(clean(first_str(raw, "quote"), 2000))
    item = Item(
        kind=first_str(raw, "kind").lower(),
        text=one_line(clean(first_str(raw, "text"), 1000)),
        quote=re.sub(r"^(?:USER|AGENT|TOOL): ", "", quote),
    )
    if item.kind not in KINDS:
        item.kind = "fact"
    if not item.is_users_wish and _SPEAKS_FOR_USER.search(item.text):
        item.kind = "preference"
    return item


def _plain(text: str) -> str:
    return " ".join(terms.words(text.lower()))


def _is_quoted(item: Item, piece: Piece) -> bool:
    source = _plain(own_words.unmarked(piece.turn.user) if item.is_users_wish else piece.text)
    return all(_plain(part) in source for part in re.split(r"…|\.\.\.", item.quote))


def _fault(item: Item, piece: Piece | None) -> str:
    if not item.text or (len(_plain(item.quote)) < _SHORTEST_QUOTE and item.quote.isascii()):
        return "an item has no text, or next to no quote"
    if not piece:
        place = "the user's own words" if item.is_users_wish else "the chat"
        return f"an item's quote is not in {place}"
    # A correction may be all small words, with its subject in the rest of the turn.
    around = own_words.unmarked(piece.turn.user) if item.is_users_wish else ""
    has_words = item.quote.isascii() and terms.stems(item.quote)
    if has_words and not terms.stems(item.text) & terms.stems(f"{item.quote} {around}"):
        return "an item's text has nothing to do with its quote"
    return ""
