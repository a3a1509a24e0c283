"""The offer of a hint: the agent has the whole chat, so it can tell whether something lasts."""

from __future__ import annotations

from cuecard.base.text import block, clip, inert
from cuecard.notes.index import opening_table
from cuecard.recall.hints import lasting
from cuecard.recall.offers import Offer
from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.notes import Note
    from cuecard.recall.offers import Occasion

_ASK = (
    "If the user just set a rule for future chats, not only for this task, call the `remember` "
    "tool "
    "with always=true, and their exact sentence as both `text` and `quote`. If not, ignore this."
)
_MOST_NAMED = 2
_RULE_CHARS = 100
_CHOOSING = {"use", "using", "prefer"}
# Words that any two rules may share.
_GENERAL = "use prefer repo project moved switched instead forward going remember"


def look_up(occasion: Occasion) -> None:
    occasion.chat.hint = ""
    prompt = occasion.event.text
    if not (signs := lasting.signs(prompt)):
        return
    lines = [_ASK]
    for rule in _may_overturn(prompt, signs, opening_table.rules(occasion.chat.scopes)):
        words = clip(inert(rule.text), _RULE_CHARS)
        lines.append(f'If it overturns "{words}", pass replaces=["{rule.id}"].')
    occasion.chat.hint = block("cuecard-hint", lines)


def _may_overturn(prompt: str, signs: set[str], rules: list[Note]) -> list[Note]:
    said = terms.stems(prompt[:2000]) - terms.stems(_GENERAL)
    shared = {rule.id: len(said & terms.stems(rule.text)) for rule in rules}
    related = sorted((rule for rule in rules if shared[rule.id]), key=lambda rule: -shared[rule.id])
    if not related and "change" in signs:
        # "We moved to bun" has no word in common with the rule on pnpm.
        related = [rule for rule in rules if _CHOOSING & set(rule.text.lower().split())]
    return related[:_MOST_NAMED]


def offer(occasion: Occasion, room: int) -> Offer:
    def mark_given() -> None:
        occasion.chat.hint = ""

    return Offer(text=occasion.chat.hint, mark_given=mark_given)
