"""Searching a project's memory, and deciding what a prompt is worth being told."""

from __future__ import annotations

import os

from cuecard.core import log
from cuecard.core.errors import CuecardError
from cuecard.core.project import GLOBAL, NOWHERE, Project, known
from cuecard.memory import db, excerpts, intent, note_index, note_search, turn_search
from cuecard.memory.terms import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

MOST_HITS, MOST_TURNS = 5, 2
NOTE_BAR, BAR_GROWTH = 0.9, 0.3
BAR_PER_ODDS, LEAST_ODDS, MOST_ODDS, MOST_OF_IT = 0.8, -2.0, 1.0, 0.7
NEAR_BEST_NOTE, NEAR_BEST_TURN = 0.55, 0.7
TURN_BAR, TURN_MATCHED, TURN_FOCUS = 0.9, 1.7, 1.0
_TURN_PARTS = ("key", "user", "reply", "trace", "coverage", "matched", "focus")


def _notes(query: Query, scopes: list[str] | None, limit: int) -> list[Json]:
    if not os.path.exists(db.path(note_index.NAME)):
        return []
    with db.Open(note_index.NAME) as connection:
        return note_search.rank(connection, query, scopes, limit)


def _turns(query: Query, project: Project, limit: int, *, however_weak: bool) -> list[Json]:
    if not os.path.exists(db.path(project.tag)):
        return []
    package = project.workspace[len(project.root) + 1 :].replace(os.sep, "/")
    with db.Open(project.tag) as connection:
        hits = turn_search.rank(connection, query, limit + 5, project.branch, package)
        hits = [turn_search.with_text(connection, h) for h in hits if however_weak or _is_about(h)]
    if hits and os.path.exists(db.path(note_index.NAME)):
        with db.Open(note_index.NAME) as connection:
            asked = "SELECT turn FROM hidden WHERE turn IN ({})"
            hidden = note_index.in_scopes(connection, asked, [hit["id"] for hit in hits])
        hits = [hit for hit in hits if (hit["id"],) not in hidden]
    return [{**hit, "scope": project.tag} for hit in hits[:limit]]


def _worded(hit: Json, query: Query, project: Project | None) -> Json:
    shown = {key: value for key, value in hit.items() if key not in _TURN_PARTS}
    shown["score"] = round(hit["score"], 3)
    if hit["kind"] == "turn":
        shown["text"] = excerpts.of_turn(hit, query)
    elif project and hit["scope"] != GLOBAL:
        shown["scope"] = project.tag
        if gone := excerpts.missing_files(hit["text"], project):
            shown["missing"] = gone
    return shown


def catch_up(project: Project) -> None:
    """Bring a project's indexes up to date. Damage that only a read would find is mended too."""
    from cuecard.memory import turn_index

    for name in (note_index.NAME, project.tag):
        db.discard_if_damaged(name)
    note_index.refresh()
    turn_index.refresh(project.tags)


def every_project() -> list[Project]:
    """Return the projects that have chats, also those whose folder is gone."""
    from cuecard.memory import chats

    found = known()
    return [found.get(tag) or Project("", {"tag": tag, "name": tag}) for tag in chats.tags()]


def search(
    text: str, projects: list[Project], limit: int, *, everywhere: bool = False
) -> list[Json]:
    """Return the best notes and turns, however weak. The indexes are brought up to date first."""
    from cuecard.memory import turn_index

    if not db.has_fts5():
        raise CuecardError(
            "this Python's SQLite lacks FTS5, which searching needs: use another Python"
        )
    query, own = Query(text), None if everywhere else projects[0]

    def find() -> list[Json]:
        note_index.refresh()
        hits = _notes(query, own.scopes if own else None, limit)
        for project in projects:
            turn_index.refresh(project.tags)
            hits += _turns(query, project, limit, however_weak=True)
        return hits

    try:
        hits = find()
    except db.IndexFault:
        hits = find()  # A damaged index has now been deleted.
    hits.sort(key=lambda hit: -hit["score"])
    return list({hit["id"]: _worded(hit, query, own) for hit in hits}.values())[:limit]


def for_prompt(text: str, project: Project, shown: list[str], session: str = "") -> list[Json]:
    """Return what is relevant and not yet `shown`: often nothing. The caller refreshes notes."""
    query = Query(text)
    if not query.words:
        return []
    notes, turns = _notes_about(query, project), _turns_about(query, project, session)
    notes, turns = ([hit for hit in hits if hit["id"] not in shown] for hits in (notes, turns))
    turns = turns[:MOST_TURNS]
    return [_worded(hit, query, project) for hit in notes[: MOST_HITS - len(turns)] + turns]


def _notes_about(query: Query, project: Project) -> list[Json]:
    notes = _notes(query, project.scopes, 2 * MOST_HITS)
    return _near_best(notes, NEAR_BEST_NOTE) if notes and _is_worth_telling(notes[0], query) else []


def _turns_about(query: Query, project: Project, session: str) -> list[Json]:
    if project.tag == NOWHERE:
        return []
    try:
        turns = _turns(query, project, 4 * MOST_TURNS, however_weak=False)
    except db.IndexFault as error:
        log.fault("hook", error)
        return []
    turns = _near_best([hit for hit in turns if hit["session"] != session], NEAR_BEST_TURN)
    return list({hit["user"]: hit for hit in reversed(turns)}.values())[::-1]


def _is_worth_telling(note: Json, query: Query) -> bool:
    """A long prompt has more chances to match by luck, and an aside seldom needs a note."""
    whole = sum(query.words.values())
    usual = NOTE_BAR * whole**BAR_GROWTH
    odds = 0 if query.is_long else min(max(intent.odds_of_work(query.text), LEAST_ODDS), MOST_ODDS)
    # A note that holds most of the prompt answers it, however general the question sounds.
    return bool(note["score"] >= min(usual * BAR_PER_ODDS**odds, max(usual, MOST_OF_IT * whole)))


def _near_best(hits: list[Json], share: float) -> list[Json]:
    return [hit for hit in hits if hit["score"] >= share * hits[0]["score"]]


def _is_about(turn: Json) -> bool:
    """Chats are long and many, so a turn must hold much of the prompt, and in one place."""
    is_enough = turn["matched"] >= TURN_MATCHED and turn["coverage"] * turn["matched"] >= TURN_BAR
    return bool(is_enough and turn["focus"] >= TURN_FOCUS)
