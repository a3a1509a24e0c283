"""Deciding what a prompt is worth being told: mostly nothing."""

from __future__ import annotations

from cuecard.config.projects import Project
from cuecard.model.chats import LiveChat
from cuecard.model.hits import Hit, TurnHit
from cuecard.model.scopes import NOWHERE
from cuecard.notes.index import note_search
from cuecard.recall import finder, odds
from cuecard.recall.handoff import chat_states
from cuecard.search import db, phrases, terms
from cuecard.search.queries import Query
from cuecard.store import log

MOST_HITS = 3
_MOST_TURNS = 2
_TURN_CHARS = 480
# Log odds. They were set for precision first, as noise costs more than a miss.
_NOTE_BAR = 0.45
_TURN_BAR = -0.1
_WHEN_ASKED_BACK = 0.8  # Both are lower by this when the prompt asks about the past.
_NEAR_BEST_NOTE = 0.7  # The share of the best note's score that another needs.
_RANKED_TURNS = 25
_RANKED_CHATS = 5
_OLDEST_AGE = 30
_FEWEST_WORDS = 1.7  # That a turn must hold, by their weight, or else
_MOST_OF_QUERY = 0.6  # this much of the query.
_SAME_ERROR = 0.75  # With this much of a query that shows an error, it is the same one.
_SHORTEST_OUTCOME = 20
_KNOWN = 0.8  # This chat has established a text if it has used this share of its words.
_ASKS_BACK = (
    "did we", "did you", "we decided", "we agreed", "we discussed", "last time", "you remember",
    "remind me", "we had this", "we recently", "i thought we",
)  # fmt: skip
_ERROR_MARKS = ("error", "exception", "traceback", "panic", "fatal", "fail")
# Every project's chats are full of these, and one such request is like another.
_ROUTINE = "commit push merge pull request pr branch rebase ship main master review proceed point"


def for_prompt(query: Query, project: Project, chat: LiveChat) -> list[Hit]:
    """Return what would help, and that the chat has not had. The caller refreshes the notes."""
    scored: list[tuple[float, Hit]] = []
    turns: list[TurnHit] = []
    ease = _WHEN_ASKED_BACK * phrases.has_any(query.outline, _ASKS_BACK)
    if query.words and project.tag != NOWHERE:
        turns = _best_of_each_chat(query, project, chat, ease)
    if query.words:
        scored += _notes(query, chat, ease)
    if turns:
        rated = _turns(turns, query, project, chat, best=turns[0].score, ease=ease)
        scored += rated[:_MOST_TURNS]
    scored.sort(key=lambda pair: -pair[0])
    chosen = [hit for margin, hit in scored if margin + ease > 0][:MOST_HITS]
    return [finder.worded(hit, query, project, _TURN_CHARS) for hit in chosen]


def _is_known(text: str, chat: LiveChat) -> bool:
    stems = terms.stems(text[:1000])
    return len(stems.intersection(chat.topics)) >= _KNOWN * len(stems) > 0


def _notes(query: Query, chat: LiveChat, ease: float) -> list[tuple[float, Hit]]:
    least = odds.least_note_score(_NOTE_BAR - ease, query, chat.depth)
    ranked = note_search.rank(query, chat.scopes, MOST_HITS + 1, least=least)
    near = [hit for hit in ranked if hit.score >= _NEAR_BEST_NOTE * ranked[0].score]
    new = [hit for hit in near if hit.id not in chat.shown and not _is_known(hit.text, chat)]
    return [(odds.of_note(hit, query, chat.depth) - _NOTE_BAR, hit) for hit in new]


def _shows_error(query: Query) -> bool:
    return len(query.words) > 3 and any(mark in query.text.lower() for mark in _ERROR_MARKS)


def _best_of_each_chat(
    query: Query, project: Project, chat: LiveChat, ease: float
) -> list[TurnHit]:
    least = odds.least_turn_score(_TURN_BAR - ease, query, chat.depth)
    if _shows_error(query):
        least = 0.0  # These go by the words that a turn holds, whatever its score.
    best: dict[str, TurnHit] = {}
    try:
        for hit in finder.turns(query, project, _RANKED_TURNS, least=least):
            if hit.session != chat.session or hit.date < chat.compacted_at:
                best.setdefault(hit.session, hit)
            if len(best) == _RANKED_CHATS:
                break
    except db.IndexFault as error:
        log.fault("hook", error)
        return []
    return list(best.values())


def _turns(
    hits: list[TurnHit], query: Query, project: Project, chat: LiveChat, *, best: float, ease: float
) -> list[tuple[float, Hit]]:
    routine = terms.stems(_ROUTINE)
    known = set(chat.topics)
    shows_error = _shows_error(query)

    def odds_of(hit: TurnHit, age: int) -> float:
        value = odds.of_turn(hit, query, chat.depth, best=best, age=age, known=known)
        if shows_error and hit.coverage >= _SAME_ERROR:
            return max(value, _TURN_BAR + odds.MOST_FOR_OUTCOME)
        return value

    # Most fall short even with the best age and outcome, and then neither needs reading.
    least = _TURN_BAR - ease - odds.MOST_FOR_OUTCOME
    hits = [hit for hit in hits if odds_of(hit, 0) > least and _is_on_topic(hit, query, routine)]
    if not hits:
        return []
    past = [state.session for state in chat_states.read(project) if state.session != chat.session]
    found: list[tuple[float, Hit]] = []
    for hit in hits:
        is_own = hit.session == chat.session
        # One turn of a chat is enough, unless another is a far better match.
        if hit.session in chat.shown and not is_own and hit.coverage < _SAME_ERROR:
            continue
        age = past.index(hit.session) if hit.session in past else _OLDEST_AGE
        value = odds_of(hit, 0 if is_own else age)
        if value > least:
            hit = finder.with_text(hit, settled=True)
            has_outcome = len(hit.ending) >= _SHORTEST_OUTCOME and not _is_known(hit.ending, chat)
            if has_outcome and hit.id not in chat.shown:
                found.append((value + odds.for_outcome(hit) - _TURN_BAR, hit))
    return sorted(found, key=lambda pair: -pair[0])


def _is_on_topic(hit: TurnHit, query: Query, routine: set[str]) -> bool:
    words = [word for word in hit.words if terms.stem(word) not in routine and not word.isdigit()]
    is_telling = len(words) > 2 or any(
        query.words[word] == 1 or not word.isascii() for word in words
    )
    weight = sum(query.words[word] for word in hit.words)
    return is_telling and (weight >= _FEWEST_WORDS or hit.coverage >= _MOST_OF_QUERY)
