"""Checking the remarks that a model says it heard. Only the user's own words are evidence."""

from __future__ import annotations

import re

from cuecard.base.jsontext import Json, dicts, first_str
from cuecard.base.record import Record
from cuecard.base.redact import MARK, clean
from cuecard.base.text import one_line
from cuecard.chats import own_words
from cuecard.learn import answers, refusals
from cuecard.learn.answers import BadAnswer
from cuecard.learn.backlog import Piece
from cuecard.learn.ledger import lines, prompt
from cuecard.learn.ledger.lines import Line, Telling
from cuecard.notes import notebook
from cuecard.search import terms

_QUOTE_CHARS = 240
_TEXT_CHARS = 300
_MOST_CUES = 5
_GROUNDED = 0.2  # The share of a text's words that its evidence must hold.
_ADDRESS = re.compile(r"https?://[^\s`'\")]*\w")
# People make a new remark in about one prompt of five. Far more means that the model can't tell.
_FLOOD_SHARE = 0.6
_FLOOD_FLOOR = 3
_ANY_REMARK_SHARE = 0.85  # Of the prompts, counting repeats too.
_ANY_REMARK_FLOOR = 12


class Remark(Record):
    relation: str
    target: str = ""  # The id of the line that it is about.
    line: Line  # What it would be as a line of its own. It may have no text.


def checked(answer: str, shown: list[Line], batch: list[Piece]) -> list[Remark]:
    proposed = answers.object_with("remarks", answer)["remarks"]
    if proposed and all(raw.get("text") == "..." or not raw.get("said") for raw in proposed):
        raise BadAnswer("the model's answer only repeats the form, or gives no quotes")
    found = [remark for raw in proposed if (remark := _checked(raw, shown, batch))]
    _damp_flood(found, len(batch))
    return sorted(found, key=lambda remark: remark.line.last_at)


def _refuse(reason: str) -> None:
    refusals.add("extract", reason)


def _checked(raw: Json, shown: list[Line], batch: list[Piece]) -> Remark | None:
    relation = first_str(raw, "is").lower()
    targets = [shown[n - 1] for n in answers.numbers(raw.get("line")) if 0 < n <= len(shown)]
    if relation not in prompt.RELATIONS or (relation != "new" and not targets):
        _refuse("a remark is about a line that the model was not shown")
        return None
    target = Line() if relation == "new" else targets[0]
    heard = [found for said in dicts(raw.get("said")) if (found := _heard(said, batch))]
    if not heard:
        return None
    line = Line(
        text=_grounded_text(raw, target, [piece for piece, _ in heard]),
        scope=batch[0].chat.tag,
        lasts=raw["lasts"] if raw.get("lasts") in prompt.LASTS else "no",
        is_risky=raw.get("risky") is not False,
        cues=notebook.clean_cues(notebook.listed_in(raw.get("when")))[:_MOST_CUES],
        tellings=lines.united([], [telling for _, telling in heard]),
    )
    # A reversal may only retire a line. But if its text was refused, so is it.
    needs_text = relation in ("new", "narrows") or (relation == "reverses" and raw.get("text"))
    if needs_text and not line.text:
        return None
    return Remark(relation=relation, target=target.id, line=line)


def _heard(said: Json, batch: list[Piece]) -> tuple[Piece, Telling] | None:
    quote = one_line(clean(first_str(said, "quote"), 2000))
    cited = [batch[n - 1] for n in answers.numbers(said.get("message")) if 0 < n <= len(batch)]
    # A small model often miscounts.
    for piece in [*cited, *batch]:
        if answers.is_quote_of(quote, own_words.unmarked(piece.turn.user)):
            turn = piece.turn
            kept = quote[:_QUOTE_CHARS]
            return piece, Telling(at=turn.at, quote=kept, session=piece.chat.session, turn=turn.id)
    _refuse("a remark's quote is not in the user's own words")
    return None


def _grounded_text(raw: Json, target: Line, pieces: list[Piece]) -> str:
    text = one_line(clean(first_str(raw, "text"), 2000))
    if not text:
        return ""
    said = " ".join([target.text, *(piece.turn.user for piece in pieces)])
    around = " ".join([said, *(piece.answered[-400:] for piece in pieces)])
    is_invented = terms.share(text, around) < _GROUNDED
    has_new_address = any(address not in said for address in _ADDRESS.findall(text))
    if is_invented or has_new_address:
        _refuse("a remark's text is not borne out by its messages")
    elif len(text) > _TEXT_CHARS or MARK in text:
        _refuse("a remark's text is too long, or holds a secret")
    else:
        return text
    return ""


def _damp_flood(found: list[Remark], prompts: int) -> None:
    """Believe a model that calls everything a rule only once a second chat bears it out."""
    cited = {telling.turn for one in found for telling in one.line.tellings}
    if len(found) > _FLOOD_FLOOR and len(cited) > max(
        _ANY_REMARK_FLOOR, _ANY_REMARK_SHARE * prompts
    ):
        _refuse("the model heard a remark in nearly every message")
        found[:] = [_doubted(one) for one in found if one.relation == "new"]
    eager = [one for one in found if one.line.text and one.line.lasts != "no"]
    turns = {one.line.tellings[0].turn for one in eager}
    if len(turns) > max(_FLOOD_FLOOR, _FLOOD_SHARE * prompts):
        _refuse("the model took most messages for lasting rules")
        for remark in eager:
            _doubted(remark)
        # Nor may it change what stands.
        found[:] = [one for one in found if one.relation in ("new", "again")]


def _doubted(remark: Remark) -> Remark:
    remark.line.lasts = "no"
    del remark.line.tellings[1:]  # Its word that two chats agree is no better.
    return remark
