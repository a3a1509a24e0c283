"""How likely a match is to help, in log odds.

The weights are from a logistic regression on real chats. Adding more signs did no better on the
projects that were left out of each fit.
"""

from __future__ import annotations

import math

from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.hits import Hit, NoteHit, TurnHit
    from cuecard.search.queries import Query

# Places in the pairs below.
_NOTE = 0
_TURN = 1
_PRIOR = (1.35, -2.85)
_PER_LOG_SCORE = (2.35, 1.5)
_PER_LOG_LENGTH = (-1.3, -0.65)  # A long prompt has more chances to match by luck.
_PER_LOG_DEPTH = (-0.3, -0.4)  # A first prompt often needs memory, and a twentieth seldom.

_FOR_LATEST_CHAT = 1.55  # Half for the one before it, and so on.
_FOR_BEST_CHAT = 1.95
MOST_FOR_OUTCOME = 0.5  # An old request that merely resembles this one teaches nothing.
_FOR_NEW_WORDS = 0.2  # That this chat has not used before.


def _before_search(kind: int, query: Query, depth: int) -> float:
    return (
        _PRIOR[kind]
        + _PER_LOG_LENGTH[kind] * math.log(sum(query.words.values()))
        + _PER_LOG_DEPTH[kind] * math.log(1 + depth)
    )


def _shared(kind: int, hit: Hit, query: Query, depth: int) -> float:
    return _before_search(kind, query, depth) + _PER_LOG_SCORE[kind] * math.log(hit.score)


def _score_for(kind: int, wanted: float, query: Query, depth: int) -> float:
    return math.exp((wanted - _before_search(kind, query, depth)) / _PER_LOG_SCORE[kind])


def least_note_score(bar: float, query: Query, depth: int) -> float:
    """Return the score that a note needs for odds of `bar`."""
    return _score_for(_NOTE, bar, query, depth)


def least_turn_score(bar: float, query: Query, depth: int) -> float:
    """Likewise for a turn that has all else in its favour."""
    favour = _FOR_LATEST_CHAT + _FOR_BEST_CHAT + _FOR_NEW_WORDS + MOST_FOR_OUTCOME
    return _score_for(_TURN, bar - favour, query, depth)


def of_note(hit: NoteHit, query: Query, depth: int) -> float:
    """`depth` is the number of prompts before this one."""
    return _shared(_NOTE, hit, query, depth)


def of_turn(
    hit: TurnHit, query: Query, depth: int, *, best: float, age: int, known: set[str]
) -> float:
    """`age` counts the chats since the turn's, and `known` are the stems of this chat so far."""
    stems = {word: terms.stem(word) for word in hit.words}
    new = sum(worth for word, worth in hit.words.items() if stems[word] not in known)
    return (
        _shared(_TURN, hit, query, depth)
        + _FOR_LATEST_CHAT / (1 + age)
        + _FOR_BEST_CHAT * hit.score / best
        + _FOR_NEW_WORDS * new / (sum(hit.words.values()) or 1)
    )


def for_outcome(hit: TurnHit) -> float:
    """Return what a turn gains once its text has been read."""
    ending = hit.ending[:3000].lower()
    held = sum(terms.stem(word) in ending for word in hit.words)
    return MOST_FOR_OUTCOME * held / len(hit.words)
