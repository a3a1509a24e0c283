"""Whether a prompt carries earlier work on: outright, or by leaning on it."""

from __future__ import annotations

from cuecard.search import phrases, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.search.queries import Query

_SHORT_WORDS = 12
_ANY_TIME = (
    "left off, leave off, where were we, where we were, where we stopped, what were we,"
    " were we working, last session, previous session, last chat, previous chat, other chat,"
    " last conversation, previous conversation, from yesterday, pick up where, pick it up, pick "
    "this up"
).split(", ")
_AT_FIRST = (
    "continue ^, continue with, continue the, continue from, continue on, continue our,"
    " continue work, continue working, continue please, continue where, carry on, keep going,"
    " go on ^, ^ resume ^, resume the, resume work, pick up, back to the, finish the, finish up,"
    " finish what, finish it, what s next, what s left, what is left, continúa, continuar, weiter,"
    " продолжай, 继续, 繼續, 続け, 계속"
).split(", ")
_JOINTS = ("ok", "okay", "and", "now", "also", "yes", "great", "next", "then", "alright")
# In a chat's first words, these can only point to something outside it.
_POINTERS = (
    "those, that pr, the pr, this pr, the pull request, that branch, this branch, these changes,"
    " the changes, the fixes, the fix, the rest, remaining, still, as discussed, we just, you just,"
    " new comments, more comments, review comments, this feedback"
).split(", ")
_CLOSING_STEPS = [
    f"{lead} {step}"
    for lead in ("^", "please", "you", "lets", "s", "ok", "now", "and", "then")
    for step in ("commit", "push", "ship", "merge", "open a pr", "create a pr", "open a pull")
]
# What such prompts say in any project, and so names no topic.
_NO_TOPIC = (
    "continue carry resume pick finish left leave stopped working session previous chat"
    " conversation yesterday earlier last thing stuff next going work back morning night week"
    " open pull request pr commit push ship merge changes fixes"
)


def is_outright(query: Query, *, is_first: bool) -> bool:
    return phrases.has_any(query.outline, _ANY_TIME + _AT_FIRST if is_first else _ANY_TIME)


def leans(query: Query) -> bool:
    is_short = len(query.outline.replace("^", " ").split()) <= _SHORT_WORDS
    return phrases.has_any(query.outline, _POINTERS + _CLOSING_STEPS if is_short else _POINTERS)


def runs_on(prompt: str) -> bool:
    """Say whether it starts as if in mid-talk. So may a new task."""
    return phrases.outline(prompt[:20]).split()[1] in _JOINTS


def topic_of(query: Query) -> set[str]:
    general = terms.stems(_NO_TOPIC)
    return {word for word in query.words if terms.stem(word) not in general}
