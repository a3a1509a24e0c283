"""The sentences of a reply that are worth repeating: what was found or done, not the narration."""

from __future__ import annotations

from cuecard.base.text import clip, ends, one_line, unique

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

_READ_CHARS = 12_000
_SHORTEST = 12
# How a sentence on what the agent is about to do begins.
_PLANS = ("let me ", "let's ", "i'll ", "i will ", "i'm ", "i need to ", "now ")
_NOD_CHARS = 25  # A shorter sentence gains nothing by coming first.


def _sentences(text: str) -> list[str]:
    """Leave out code, tables, headings and narration."""
    found = []
    for prose in ends(text, _READ_CHARS).split("```")[::2]:
        for line in prose.replace("**", "").split("\n"):
            line = line.strip().removeprefix("- ").removeprefix("* ")
            if line[:1] not in ("", "#", "|") and "──" not in line:
                ended = line if line[-1] in ".!?:。" else line + "."  # As a list's item is not.
                found += ended.replace(". ", ".\n").replace("! ", "!\n").split("\n")
    return [line for line in unique(found) if len(line) >= _SHORTEST and not _is_idle(line)]


def _is_idle(sentence: str) -> bool:
    lowered = sentence.lower().replace("’", "'")
    first, _, rest = lowered.partition(" ")
    # One word may come first, as in "Good, let me look".
    is_plan = lowered.startswith(_PLANS) or (first.endswith(",") and rest.startswith(_PLANS))
    return is_plan or sentence.endswith(("?", ":"))


def _best(sentences: list[str], worth: Callable[[int, str], float], width: int) -> str:
    """Return the worthiest that fit, in their own order."""
    ranked = sorted(enumerate(sentences), key=lambda pair: -worth(*pair))
    chosen = ranked[:1]
    room = width - sum(len(sentence) for _, sentence in chosen)
    for place, sentence in ranked[1:]:
        if len(sentence) < room and worth(place, sentence) > 0:
            chosen.append((place, sentence))
            room -= len(sentence) + 1
    return clip(one_line(" ".join(sentence for _, sentence in sorted(chosen))), width)


def _count(marks: Iterable[str], sentence: str) -> int:
    lowered = sentence.lower()
    return sum(mark in lowered for mark in marks)


def about(stems: set[str], ending: str, before: str, width: int) -> str:
    """Return what a turn concluded about a query's words, if it concluded anything."""
    closing = _sentences(ending)
    # An earlier message counts only where it bears on the query, as a cause found on the way does.
    earlier = [sentence for sentence in _sentences(before) if _count(stems, sentence) > 1]

    def worth(place: int, sentence: str) -> float:
        leads = place < min(3, len(closing)) and len(sentence) >= _NOD_CHARS
        position = 1.5 / (1 + place) if leads else 0
        position += (place == len(closing) - 1) / 4
        return position + min(3, _count(stems, sentence))

    return _best(closing + earlier, worth, width)
