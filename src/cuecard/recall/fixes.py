"""From an attempt that the user turned down, on to the turn that settled it."""

from __future__ import annotations

from cuecard.chats import turn_search
from cuecard.search import phrases, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.model.hits import TurnHit

_MOST_ATTEMPTS = 6
_READ_CHARS = 120  # A complaint comes first, before whatever is pasted after it.
_COMPLAINTS = (
    "^ nope", "^ no ^", "still", "same thing", "same error", "same issue", "same problem",
    "same result", "no luck", "no change", "not working", "not fixed", "t work", "not work",
    "didn t help", "did not help", "didn t fix", "did not fix",
)  # fmt: skip
_SAME_ERROR = 0.7  # The share of the first message's words that a repeat of it holds.
_FEWEST_WORDS = 4


def _turns_down(reaction: str, problem: str) -> bool:
    if phrases.has_any(phrases.outline(reaction[:_READ_CHARS]), _COMPLAINTS):
        return True
    problem = problem[:1000]
    is_telling = len(terms.stems(problem)) >= _FEWEST_WORDS
    return is_telling and terms.share(problem, reaction[:2000]) >= _SAME_ERROR


def settled(connection: Connection, hit: TurnHit) -> TurnHit:
    """Return the last attempt, under the words that first told of the problem."""
    last = hit
    for _ in range(_MOST_ATTEMPTS):
        later = turn_search.following(connection, last)
        if not (later and later.ending and _turns_down(later.user, hit.user)):
            break
        last = later
    return last.replace(user=hit.user)
