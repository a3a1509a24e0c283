"""How likely a note is to help a prompt, in log odds. The weights were fitted on real chats."""

from __future__ import annotations

import math

from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.hits import NoteHit
    from cuecard.search.queries import Query

_PRIOR = 0.5  # Set for precision first, as noise costs more than a miss.
_PER_LOG_SCORE = 2.4
_PER_LOG_LENGTH = -1.5  # A long prompt has more chances to match by luck.
# A first prompt often needs memory, and a twentieth seldom.
_AT_FIRST_PROMPT = 0.5
_PER_LOG_DEPTH = -0.45
_FOR_FIRST_CUE = 1.8  # A writer lists the surest cue first. The nth is worth an nth of this.
# Once a chat is under way, the agent seldom needs a note that only shares words with the prompt.
_LATER_WITH_NO_SURE_CUE = -1.0
_SURE_CUES = 2


def _outline(text: str) -> str:
    return f" {' '.join(map(terms.uninflected, terms.words(text)))} "


def of_note(hit: NoteHit, query: Query, depth: int) -> float:
    """`depth` is the number of prompts before this one. Above zero, the note is worth giving."""
    said = _outline(query.text)
    cues = enumerate(hit.note.cues, 1)
    # One with no stem, such as "the", says nothing.
    places = (place for place, cue in cues if _outline(cue) in said and terms.stems(cue))
    first = next(places, math.inf)
    is_loose = bool(depth and hit.note.cues) and first > _SURE_CUES
    return (
        _PRIOR
        + _PER_LOG_SCORE * math.log(hit.score)
        + _PER_LOG_LENGTH * math.log(sum(query.words.values()))
        + (_PER_LOG_DEPTH * math.log(1 + depth) if depth else _AT_FIRST_PROMPT)
        + _FOR_FIRST_CUE / first
        + (_LATER_WITH_NO_SURE_CUE if is_loose else 0)
    )
