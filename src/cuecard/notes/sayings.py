"""Hiding the sentences of a turn that said a forgotten note. The rest of the turn stays."""

from __future__ import annotations

from cuecard.base.text import gist, unique
from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.changes import Item
    from cuecard.model.turns import Turn

# What was said, by the id of the turn. An empty text stands for the whole turn.
Hidden = dict[str, list[str]]
_SAME = 0.5  # The share of the words of the shorter that a sentence and a note have in common.
_ECHO_WORDS = 3  # A sentence this short, with one of the note's words, only echoes it.
MERE_ASSENT_CHARS = 20  # With no more than "Understood." left, nothing is.
_ENDS = (". ", "! ", "? ", "\n", "。")


def says(sentence: str, said: list[str]) -> bool:
    own = terms.stems(sentence)
    for text in said:
        other = terms.stems(text)
        shared = len(own & other)
        is_within = shared > 0 and (shared >= _SAME * len(own) or len(own) <= _ECHO_WORDS)
        holds_it = shared >= max(2, _SAME * len(other))
        if is_within or holds_it or gist(text) in gist(sentence):
            return True
    return False


def without(text: str, said: list[str]) -> str:
    if not said:
        return text
    for end in _ENDS:
        text = text.replace(end, end + "\0")
    return "".join(part for part in text.split("\0") if not says(part, said)).strip()


def turn_without(turn: Turn, said: list[str]) -> Turn | None:
    """Return what is left of a turn, if anything is."""
    if not said:
        return turn
    left = turn.replace(
        user=without(turn.user, said),
        replies=unique(without(reply, said) for reply in turn.replies),
        runs=[run for run in turn.runs if not _quotes(f"{run.command} {run.error}", said)],
        trace=[step for step in turn.trace if not _quotes(step, said)],
    )
    is_empty = not (left.user or left.runs or sum(map(len, left.replies)) > MERE_ASSENT_CHARS)
    return None if is_empty else left


def _quotes(text: str, said: list[str]) -> bool:
    return any(gist(one) in gist(text) for one in said)


def covers(item: Item, hidden: Hidden) -> bool:
    """Say whether something that a model took from a turn is among what is hidden of it."""
    said = [text for turn in item.turns for text in hidden.get(turn, [])]
    return any(says(text, said) for text in unique([item.text, item.quote]))
