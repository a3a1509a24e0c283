"""Which rows hold which words, fetched at a cost that does not grow with the store."""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.memory.terms import Query

_ROW_BUDGET, _FEWEST_ROWS = 3000, 200
_COUNT_UP_TO, _MOST_COMPLETED = 3000, 4
_SMALL_STORE = 20


class Term:
    """A word or a phrase, and the newest rows that hold it."""

    def __init__(self, text: str, weight: float, rows: list[int], total: int) -> None:
        self.text, self.weight, self.rows = text, weight, rows
        self.is_phrase = " " in text
        self.is_partial = total > len(rows)
        # How many rows there are for each one fetched.
        self.spread = total / len(rows) if rows else 1.0


def _rows(connection: Connection, match: str, where: str, limit: int) -> list[int]:
    inner = f"SELECT rowid AS r FROM words WHERE words MATCH ? {where} ORDER BY rowid DESC LIMIT ?"
    (found,) = connection.execute(
        f"SELECT group_concat(r) FROM ({inner})", (match, limit)
    ).fetchone()
    return list(map(int, found.split(","))) if found else []


def gather(connection: Connection, query: Query, where: str = "") -> list[Term]:
    """Look up the query's words, and its phrases. Words hold no quotes, so they are no syntax."""
    limit = max(_FEWEST_ROWS, _ROW_BUDGET // max(4, len(query.words)))
    terms: dict[str, Term] = {}
    for word, weight in query.words.items():
        rows = _rows(connection, f'"{word}"', where, limit)
        total = len(rows)
        if total == limit:
            inner = f"SELECT 1 FROM words WHERE words MATCH ? {where} LIMIT {_COUNT_UP_TO}"
            (total,) = connection.execute(
                f"SELECT count(*) FROM ({inner})", (f'"{word}"',)
            ).fetchone()
        terms[word] = Term(word, weight, rows, total)
    phrases = []
    for first, second in query.pairs:
        pair = (terms[first], terms[second])
        if all(term.rows for term in pair) and min(term.spread for term in pair) < 2:
            rows = _rows(connection, f'"{first} {second}"', where, limit)
            weight = (pair[0].weight + pair[1].weight) / 2
            phrases.append(Term(f"{first} {second}", weight, rows, len(rows)))
    return [*terms.values(), *phrases]


def complete(connection: Connection, terms: list[Term], shift: int, where: str = "") -> None:
    """Fetch the missing rows of frequent words, for the likeliest items (`row >> shift`)."""
    frequent = sorted((term for term in terms if term.is_partial), key=lambda term: term.spread)
    if not frequent:
        return
    promise: dict[int, float] = {}
    for term in terms:
        worth = term.weight / math.log(2 + len(term.rows) * term.spread)
        for item in {row >> shift for row in term.rows}:
            promise[item] = promise.get(item, 0) + worth
    items = sorted(promise, key=promise.__getitem__, reverse=True)[:8]
    if len(frequent) > 1:
        together = " ".join(f'"{term.text}"' for term in frequent[:3])
        items += [row >> shift for row in _rows(connection, together, where, 4)]
    probe = "SELECT rowid FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?"
    for term in frequent[:_MOST_COMPLETED]:
        oldest = min(term.rows)
        for item in {item for item in items if item << shift < oldest}:
            bounds = (item << shift, min(((item + 1) << shift), oldest) - 1)
            term.rows += [row for (row,) in connection.execute(probe, (f'"{term.text}"', *bounds))]


def rarity(holders: float, total: int) -> float:
    """Rate a word from 1 (one holder) towards 0 (all), on one scale for any size of store.

    The same share of holders is worth less in a larger store, where chance matches abound.
    """
    size = total + _SMALL_STORE
    return max(0.02, math.log(size / max(1.0, holders)) / math.log(size))
