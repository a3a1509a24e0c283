"""Ranking notes for a query."""

from __future__ import annotations

from cuecard.memory import db, note_index, postings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.core.jsontext import Json
    from cuecard.memory.terms import Query

# By a row's last two bits: a related word, text with no cues, text beside cues, a cue.
STRENGTHS = (0.8, 1.1, 0.7, 1.0)
PHRASE_WEIGHT = 0.4
# A longer text than this matches more by luck.
USUAL_CHARS, LENGTH_POWER = 300, 0.3


def rank(connection: Connection, query: Query, scopes: list[str] | None, limit: int) -> list[Json]:
    """Return the best notes. A `score` is about the number of telling words that matched."""
    sizes = {
        number: notes
        for number, name, notes in connection.execute("SELECT number, name, notes FROM scopes")
        if scopes is None or name in scopes
    }
    if not sizes or not db.has_table(connection, "words"):
        return []
    where = f"AND rowid >> {note_index.SCOPE_SHIFT + 1} IN ({','.join(map(str, sizes))})"
    terms = postings.gather(connection, query, where)
    postings.complete(connection, terms, 1, where)
    scores: dict[int, float] = {}
    for term in terms:
        strengths = {row >> 1: STRENGTHS[row & 3] for row in sorted(term.rows)}
        worth = term.weight * postings.rarity(len(strengths) * term.spread, sum(sizes.values()))
        worth *= PHRASE_WEIGHT if term.is_phrase else 1.0
        for key, strength in strengths.items():
            scores[key] = scores.get(key, 0.0) + worth * strength
    best = sorted(scores, key=lambda key: (scores[key], key), reverse=True)[: limit + 10]
    hits = [note_index.note_at(connection, key) for key in best]
    for key, hit in zip(best, hits):
        hit["score"] = scores[key] * min(1, USUAL_CHARS / len(hit["text"])) ** LENGTH_POWER
    return sorted(hits, key=lambda hit: (hit["score"], hit["date"]), reverse=True)[:limit]
