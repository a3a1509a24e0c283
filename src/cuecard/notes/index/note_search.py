"""Ranking notes for a query."""

from __future__ import annotations

from cuecard.base import jsontext
from cuecard.model.hits import NoteHit
from cuecard.model.notes import Note
from cuecard.notes.index import note_index, note_keys
from cuecard.search import db, postings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.search.postings import Term
    from cuecard.search.queries import Query


USUAL_CHARS = 300  # A longer text matches more by luck,
LENGTH_POWER = 0.3  # and loses some of its score.
_RESCORED = 10  # Notes beyond the limit that may still rise into it.


def rank(
    query: Query, scopes: list[str] | None, limit: int, only: set[str] | None = None
) -> list[NoteHit]:
    """Return the best notes. A `score` is about the number of telling words that matched."""
    if not db.is_built(note_index.NAME):
        return []
    with db.Open(note_index.NAME) as connection:
        scores = _scores(connection, query, scopes, only)
        best = sorted(scores, key=lambda key: (scores[key], key), reverse=True)
        hits = [_hit(connection, key, scores[key]) for key in best[: limit + _RESCORED]]
    return sorted(hits, key=lambda hit: (hit.score, hit.date), reverse=True)[:limit]


def _scores(
    connection: Connection, query: Query, scopes: list[str] | None, only: set[str] | None
) -> dict[int, float]:
    sizes = {}
    for number, name, notes in connection.execute("SELECT number, name, notes FROM scopes"):
        if scopes is None or name in scopes:
            sizes[number] = notes
    if not sizes or not db.has_table(connection, "words"):
        return {}
    where = note_keys.in_scopes(sizes)
    if only is not None:
        every = connection.execute("SELECT key, id FROM notes")
        where += note_keys.in_notes(key for key, note_id in every if note_id in only)
    found = postings.gather(connection, query, where)
    scores: dict[int, float] = {}
    strengths = {term: note_keys.strengths(term.rows) for term in found}

    def add(term: Term, by_note: dict[int, float]) -> None:
        holders = len(strengths[term]) * term.spread
        worth = term.weight * postings.rarity(holders, sum(sizes.values()))
        for key, strength in by_note.items():
            scores[key] = scores.get(key, 0.0) + worth * strength

    for term in found:
        add(term, strengths[term])
    missing = postings.missing_rows(connection, found, scores, note_keys.ROW_BITS, where)
    for term, rows in missing.items():
        more = note_keys.strengths(rows)
        add(term, {key: more[key] for key in more.keys() - strengths[term].keys()})
    return scores


def _hit(connection: Connection, key: int, score: float) -> NoteHit:
    (stored,) = connection.execute("SELECT note FROM notes WHERE key=?", (key,)).fetchone()
    note = Note.from_json(jsontext.object_in(stored))
    return NoteHit.of(note, score * min(1, USUAL_CHARS / len(note.text)) ** LENGTH_POWER)
