"""The offer of a hint: the agent has the whole chat, so it can tell whether something lasts."""

from __future__ import annotations

from cuecard.base.text import block
from cuecard.recall.hints import lasting
from cuecard.recall.offers import Occasion, Offer

_ASK = (
    "If the user just set a rule for future chats, not only for this task, call `remember` with "
    "always=true, their own words with any limits as `text` and `quote`, and the ids of rules that "
    "it overturns as `replaces`. If not, ignore this."
)


def look_up(occasion: Occasion) -> None:
    may_last = lasting.may_last(occasion.event.text)
    occasion.chat.hint = block("cuecard-hint", [_ASK]) if may_last else ""


def offer(occasion: Occasion, room: int) -> Offer:
    def mark_given() -> None:
        occasion.chat.hint = ""

    return Offer(text=occasion.chat.hint, mark_given=mark_given)
