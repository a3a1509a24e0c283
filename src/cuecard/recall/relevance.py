"""Deciding what a prompt is worth being told."""

from __future__ import annotations

from cuecard.model import NOWHERE
from cuecard.notes import note_search
from cuecard.recall import finder, intent
from cuecard.search import db
from cuecard.search.queries import Query
from cuecard.store import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from cuecard.config.projects import Project
    from cuecard.model import Hit, NoteHit, TurnHit

    H = TypeVar("H", bound=Hit)

MOST_HITS = 5
MOST_TURNS = 2
NOTE_BAR = 0.9  # About one telling word.
BAR_GROWTH = 0.3  # A long prompt has more chances to match by luck.
BAR_FACTOR_PER_LOG_ODDS = 0.8  # Project work lowers the bar; small talk raises it.
LEAST_ODDS = -2.0
MOST_ODDS = 1.0
MOST_OF_PROMPT = 0.7  # A note that holds this much answers it, however general it sounds.
NEAR_BEST_NOTE = 0.55  # The share of the best hit's score that the others need.
NEAR_BEST_TURN = 0.7
# Chats are long and many, so a turn must hold much of the prompt, and in one place.
TURN_BAR = 0.9
TURN_MATCHED = 1.7
TURN_FOCUS = 1.0


def for_prompt(text: str, project: Project, shown: list[str], session: str = "") -> list[Hit]:
    """Return what is relevant and not yet `shown`: often nothing. The caller refreshes notes."""
    query = Query(text)
    if not query.words:
        return []
    notes = [hit for hit in _notes_about(query, project) if hit.id not in shown]
    turns = [hit for hit in _turns_about(query, project, session) if hit.id not in shown]
    turns = turns[:MOST_TURNS]
    hits: list[Hit] = [*notes[: MOST_HITS - len(turns)], *turns]
    return [finder.worded(hit, query, project) for hit in hits]


def _notes_about(query: Query, project: Project) -> list[NoteHit]:
    notes = note_search.rank(query, project.scopes, 2 * MOST_HITS)
    if notes and notes[0].score >= _bar(query):
        return _near_best(notes, NEAR_BEST_NOTE)
    return []


def _turns_about(query: Query, project: Project, session: str) -> list[TurnHit]:
    if project.tag == NOWHERE:
        return []
    try:
        turns = finder.turns(query, project, 4 * MOST_TURNS, _is_about)
    except db.IndexFault as error:
        log.fault("hook", error)
        return []
    by_prompt: dict[str, TurnHit] = {}
    for hit in _near_best([hit for hit in turns if hit.session != session], NEAR_BEST_TURN):
        by_prompt.setdefault(hit.user, hit)
    return list(by_prompt.values())


def _bar(query: Query) -> float:
    whole = sum(query.words.values())
    usual = NOTE_BAR * whole**BAR_GROWTH
    if query.is_long:
        return float(usual)
    odds = min(max(intent.odds_of_work(query.text), LEAST_ODDS), MOST_ODDS)
    return float(min(usual * BAR_FACTOR_PER_LOG_ODDS**odds, max(usual, MOST_OF_PROMPT * whole)))


def _near_best(hits: list[H], share: float) -> list[H]:
    return [hit for hit in hits if hit.score >= share * hits[0].score]


def _is_about(turn: TurnHit) -> bool:
    is_enough = turn.matched >= TURN_MATCHED and turn.coverage * turn.matched >= TURN_BAR
    return is_enough and turn.focus >= TURN_FOCUS
