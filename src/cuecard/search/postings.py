"""Which rows hold which words, fetched at a cost that does not grow with the store."""

from __future__ import annotations

import math

from cuecard.base import jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.search.queries import Query


_ROW_BUDGET = 3000  # Shared among a query's words.
_FEWEST_ROWS = 200
_COUNT_UP_TO = 3000  # A commoner word is worth next to nothing anyway.
_MOST_COMPLETED_WORDS = 4
_MOST_COMPLETED_ITEMS = 8
_SMALL_STORE = 20  # Added to a store's size, so that its first few words are not all rare.
_PHRASE_WEIGHT = 0.4  # Its two words have been counted already.


class Term:
    """A word or a phrase, and the newest rows that hold it."""

    def __init__(self, text: str, weight: float, rows: list[int], total: int) -> None:
        self.text = text
        self.weight = weight
        self.rows = rows
        self.is_phrase = " " in text
        self.is_partial = total > len(rows)
        # How many rows there are for each one fetched.
        self.spread = total / len(rows) if rows else 1.0


def newest_rows(connection: Connection, match: str, where: str, limit: int) -> list[int]:
    inner = f"SELECT rowid AS r FROM words WHERE words MATCH ? {where} ORDER BY rowid DESC LIMIT ?"
    # One string is quicker to fetch than many rows.
    (found,) = connection.execute(
        f"SELECT group_concat(r) FROM ({inner})", (match, limit)
    ).fetchone()
    rows: list[int] = jsontext.loads(f"[{found or ''}]")
    return rows


def _count(connection: Connection, match: str, where: str, newest: list[int]) -> int:
    """Count the rows that match, given the newest of them."""
    inner = f"SELECT 1 FROM words WHERE words MATCH ? {where} AND rowid < ? LIMIT ?"
    values = (match, min(newest), _COUNT_UP_TO - len(newest))
    (older,) = connection.execute(f"SELECT count(*) FROM ({inner})", values).fetchone()
    return len(newest) + int(older)


def gather(connection: Connection, query: Query, where: str = "") -> list[Term]:
    """Look up the query's words, and its phrases. Words hold no quotes, so they are no syntax."""
    limit = max(_FEWEST_ROWS, _ROW_BUDGET // max(4, len(query.words)))
    found: dict[str, Term] = {}
    for word, weight in query.words.items():
        rows = newest_rows(connection, f'"{word}"', where, limit)
        total = len(rows)
        if total == limit:
            total = _count(connection, f'"{word}"', where, rows)
        found[word] = Term(word, weight, rows, total)
    for pair in query.pairs:
        first, second = (found[word] for word in pair)
        # A phrase of two frequent words is slow to look up.
        if first.rows and second.rows and min(first.spread, second.spread) < 2:
            phrase = " ".join(pair)
            rows = newest_rows(connection, f'"{phrase}"', where, limit)
            weight = _PHRASE_WEIGHT * (first.weight + second.weight) / 2
            found[phrase] = Term(phrase, weight, rows, len(rows))
    return list(found.values())


def missing_rows(
    connection: Connection,
    found: list[Term],
    scores: dict[int, float],
    item_bits: int,
    where: str = "",
) -> dict[Term, list[int]]:
    """Fetch the older rows of frequent words, for the notes or turns that score best so far.

    The rows of one such item differ only in their last `item_bits` bits.
    """
    frequent = sorted((term for term in found if term.is_partial), key=lambda term: term.spread)
    if not frequent:
        return {}
    items = set(sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_COMPLETED_ITEMS])
    if len(frequent) > 1:
        together = " ".join(f'"{term.text}"' for term in frequent[:3])
        items |= {row >> item_bits for row in newest_rows(connection, together, where, 4)}
    return {
        term: _older_rows(connection, term, items, item_bits)
        for term in frequent[:_MOST_COMPLETED_WORDS]
    }


def _older_rows(connection: Connection, term: Term, items: set[int], item_bits: int) -> list[int]:
    probe = "SELECT rowid FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?"
    oldest = min(term.rows)
    rows: list[int] = []
    for item in items:
        first = item << item_bits
        last = min((item + 1) << item_bits, oldest) - 1
        if first <= last:
            rows += [row for (row,) in connection.execute(probe, (f'"{term.text}"', first, last))]
    return rows


def rarity(holders: float, total: int) -> float:
    """Rate a word from 1 (one holder) towards 0 (all), on one scale for any size of store.

    The same share of holders is worth less in a larger store, where chance matches abound.
    """
    size = total + _SMALL_STORE
    return max(0.02, math.log(size / max(1.0, holders)) / math.log(size))
