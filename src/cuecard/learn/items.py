"""Checking what a model took from a chat against the chat. Only the unsupported is refused."""

from __future__ import annotations

import re

from cuecard.base.jsontext import Json, first_str
from cuecard.base.redact import clean
from cuecard.base.text import one_line, unique
from cuecard.learn import answers, refusals
from cuecard.learn.backlog import Piece
from cuecard.model.changes import Item
from cuecard.search import terms

KINDS = ("failure", "fact")


def borne_out(raw: Json, batch: list[Piece]) -> Item | None:
    quote = one_line(clean(first_str(raw, "quote"), 2000))
    quote = re.sub(r"^(?:USER|AGENT|TOOL): ", "", quote)
    text = one_line(clean(first_str(raw, "text"), 1000))
    cited = [batch[n - 1] for n in answers.numbers(raw.get("turns")) if 0 < n <= len(batch)]
    # A small model often miscounts the turn.
    piece = next((one for one in [*cited, *batch] if answers.is_quote_of(quote, one.text)), None)
    if not piece:
        refusals.add("extract", "an item's quote is not in the chat")
        return None
    if not terms.share(text, piece.text):
        refusals.add("extract", "an item's text has nothing to do with its turn")
        return None
    turns = [piece.turn.id]
    if piece in cited:
        turns += [other.turn.id for other in cited if other.chat is piece.chat]
    return Item(
        kind="failure" if raw.get("kind") == "failure" else "fact",
        text=text,
        quote=quote[:300],
        at=piece.turn.at,
        turns=unique(turns),
        session=piece.chat.session,
    )
