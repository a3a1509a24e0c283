"""The past turns that a prompt may be given: on exact evidence, or because it asks for them."""

from __future__ import annotations

from cuecard.chats import turn_search
from cuecard.recall import finder
from cuecard.search import names, terms
from cuecard.search.queries import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cuecard.config.projects import Project
    from cuecard.model.chats import LiveChat
    from cuecard.model.hits import Hit, TurnHit

_QUESTION_CHARS = 160
_OUTCOME_CHARS = 320
# In more chats than this, a name or an error points to no one piece of work.
_MOST_CHATS_OF_NAME = 1
_MOST_CHATS_OF_ERROR = 3
_MOST_READ = 4
_RANKED = 10
_MOST_ASKED_FOR = 2
_MOST_OF_IT = 0.5  # The share of a question's words, or an error's, that an answer holds.
_SOME_OF_IT = 0.25  # With less, a turn is on another subject.


def is_in_context(hit: Hit, chat: LiveChat) -> bool:
    """Say whether it comes from this chat, and no compaction has taken it away."""
    return bool(hit.session) and hit.session == chat.session and hit.date >= chat.compacted_at


def exact(named: list[str], error: str, project: Project, chat: LiveChat) -> list[TurnHit]:
    """Return the latest turn that dealt with this error, or else whose outcome has a rare name."""
    if error:
        for hit in _holders(error, project, chat, _MOST_CHATS_OF_ERROR):
            was_asked = names.holds_error(hit.user, error)
            is_answered = terms.share(error, hit.ending) >= _MOST_OF_IT
            if (was_asked or is_answered) and _word(hit, error):
                return [hit]
    for name in named:
        for hit in _holders(name, project, chat, _MOST_CHATS_OF_NAME):
            if _is_about(hit, name) and names.holds(_word(hit, name), name):
                return [hit]
    return []


def asked_for(
    query: Query, openers: Iterable[str], project: Project, chat: LiveChat
) -> list[TurnHit]:
    """Return the best turns of the best chats. `openers` are the ways to ask, not the subject."""
    asking = terms.stems(" ".join(phrase for phrase in openers if f" {phrase} " in query.outline))
    subject = Query(query.whole)
    subject.leave_out(asking)
    if not subject.words:
        return []
    best: dict[str, TurnHit] = {}
    for hit in finder.turns(subject, project, _RANKED):
        best.setdefault(hit.session, hit)
    close = list(filter(_is_on_subject, list(best.values())[:_MOST_ASKED_FOR]))
    read = [finder.with_text(hit, settled=True) for hit in close if not is_in_context(hit, chat)]
    worded = [hit for hit in read if _word(hit, " ".join(subject.words))]
    # Once a chat is under way, the question is as often about that chat itself.
    return list(filter(_answers, worded)) if chat.depth else worded


def _is_on_subject(hit: TurnHit) -> bool:
    """Any two texts share a word, so one alone must be most of the question."""
    return hit.coverage >= (_SOME_OF_IT if len(hit.words) > 1 else _MOST_OF_IT)


def _answers(hit: TurnHit) -> bool:
    """A long turn holds any words somewhere, so it is what would be given that must hold them."""
    given = terms.stems(hit.text)
    held = sum(worth for word, worth in hit.words.items() if terms.stem(word) in given)
    return hit.coverage * held >= _MOST_OF_IT * sum(hit.words.values())


def _is_about(hit: TurnHit, name: str) -> bool:
    """A mention in passing is not enough: it was asked about, changed, or leads the answer."""
    changed = [step for step in hit.trace.split("\n") if step.startswith("file: ")]
    return any(
        names.holds(text, name) for text in (hit.user, hit.ending[:_OUTCOME_CHARS], *changed)
    )


def _holders(text: str, project: Project, chat: LiveChat, most_chats: int) -> list[TurnHit]:
    hits = finder.turns_holding(text, project, most_chats)
    if any(is_in_context(hit, chat) or hit.session in chat.shown for hit in hits):
        return []
    return [finder.with_text(hit, settled=True) for hit in hits[:_MOST_READ]]


def _word(hit: TurnHit, subject: str) -> str:
    """Give a turn its text, and return the outcome. One that was rewound has none."""
    from cuecard.recall import excerpts  # Most prompts get nothing, and are spared it.

    if hit.remark == turn_search.REWOUND:
        return ""
    said = excerpts.outcome(hit, subject, _OUTCOME_CHARS)
    hit.text = excerpts.with_question(hit, said, _QUESTION_CHARS)
    return said
