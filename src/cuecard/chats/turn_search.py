"""Ranking past turns for a query: the turn's own words, its best passage, and its chat."""

from __future__ import annotations

import math

from cuecard.chats import turn_keys
from cuecard.model.hits import TurnHit
from cuecard.search import dates, db, postings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from sqlite3 import Connection
    from typing import Any

    from cuecard.model.hits import Within
    from cuecard.search.postings import Term
    from cuecard.search.queries import Query

    Row = tuple[Any, ...]


AGENT_WEIGHT = 0.75  # The agent says far more than the user, so each of its words says less.
SATURATION = 2.0  # As bm25's k1: a word's tenth use in a chat adds little.
TURN_LENGTH = 0.05  # A long turn matches more by luck.
CHAT_WEIGHT = 1.5  # The rest of its chat shows what a turn is about.
PASSAGE_WEIGHT = 0.3  # Words close together beat the same words far apart.
DATE_WEIGHT = 2.0  # For a turn from the time that the query names.
OPENING_WEIGHT = 0.15  # A chat's first turn says what all of it is about.
TIE_WEIGHT = 0.02  # For the same branch, and for the same package.
_RESCORED = 25  # Turns beyond the limit that may still rise into it.
_MOST_USES = 100  # Of something rare.
REWOUND = "rewound"  # The remark on a turn that the user took back.


class _Uses:
    """Where a term is used, and what a use is worth to a turn and to a chat."""

    def __init__(self, term: Term, chat_total: int, turn_total: int) -> None:
        self.rows = term.rows
        self.in_turn, self.in_chat = turn_keys.tally(term.rows, AGENT_WEIGHT)
        self.worth = term.weight * postings.rarity(len(self.in_turn) * term.spread, turn_total)
        holders = min(chat_total, len(self.in_chat) * term.spread)
        inverse = math.log(1 + (chat_total - holders + 0.5) / (holders + 0.5))
        self.chat_worth = term.weight * inverse / math.log(2 + chat_total)


class _Scores:
    def __init__(self, found: list[Term], chat_total: int, turn_total: int) -> None:
        self._uses = {term: _Uses(term, chat_total, turn_total) for term in found}
        self._words = {term.text: self._uses[term] for term in found if not term.is_phrase}
        self._of_chats: dict[int, float] = {}
        turns: dict[int, float] = {}
        for uses in self._uses.values():
            for turn, strength in uses.in_turn.items():
                turns[turn] = turns.get(turn, 0.0) + uses.worth * strength
        self.turns = turns

    def add_rows(self, term: Term, rows: list[int]) -> None:
        uses = self._uses[term]
        uses.rows = uses.rows + rows
        in_turn, in_chat = turn_keys.tally(rows, AGENT_WEIGHT)
        for turn, strength in in_turn.items():
            gain = strength - uses.in_turn.get(turn, 0.0)
            if gain > 0:
                uses.in_turn[turn] = strength
                self.turns[turn] = self.turns.get(turn, 0.0) + uses.worth * gain
        for chat, count in in_chat.items():
            uses.in_chat[chat] = uses.in_chat.get(chat, 0.0) + count

    def in_context(self, lengths: dict[int, int]) -> dict[int, float]:
        """Score some turns by their passages and chats too. A turn's length is in passages."""
        of_passage = self._best_passages(lengths)
        scores = {}
        for turn, length in lengths.items():
            own = self.turns[turn] / max(1, length / 2) ** TURN_LENGTH
            scores[turn] = self._blend(turn, own, of_passage[turn])
        return scores

    def _blend(self, turn: int, own: float, of_passage: float) -> float:
        chat, position = turn_keys.split_turn(turn)
        if chat not in self._of_chats:
            self._of_chats[chat] = self._of_chat(chat)
        score = own + PASSAGE_WEIGHT * of_passage + CHAT_WEIGHT * self._of_chats[chat]
        score /= 1 + PASSAGE_WEIGHT + CHAT_WEIGHT
        if position == 0:
            score *= 1 + OPENING_WEIGHT
        return score

    def _of_chat(self, chat: int) -> float:
        total = 0.0
        for uses in self._uses.values():
            if count := uses.in_chat.get(chat):
                total += uses.chat_worth * count * (SATURATION + 1) / (count + SATURATION)
        return total

    def _best_passages(self, turns: Iterable[int]) -> dict[int, float]:
        passages: dict[int, dict[int, float]] = {turn: {} for turn in turns}
        for uses in self._uses.values():
            for turn, row in turn_keys.rows_in(uses.rows, passages):
                passages[turn][row] = passages[turn].get(row, 0.0) + uses.worth
        return {turn: max(by_row.values()) for turn, by_row in passages.items()}

    def words_in(self, turn: int) -> dict[str, float]:
        return {word: uses.worth for word, uses in self._words.items() if turn in uses.in_turn}

    @property
    def whole(self) -> float:
        return sum(uses.worth for uses in self._words.values())


def read_text(connection: Connection, hit: TurnHit) -> None:
    asked = "SELECT user, reply, trace, ending, is_rewound FROM turns WHERE key=?"
    row = connection.execute(asked, (hit.key,)).fetchone()
    hit.user, hit.reply, hit.trace, hit.ending, is_rewound = row
    hit.remark = REWOUND if is_rewound else ""


def following(connection: Connection, hit: TurnHit) -> TurnHit | None:
    """Return the next turn of the same chat that was not rewound, with its text."""
    chat, _ = turn_keys.split_turn(hit.key)
    asked = "SELECT key, id, date, branch FROM turns WHERE key > ? AND key < ? AND NOT is_rewound"
    bounds = (hit.key, turn_keys.of_turn(chat + 1, 0))
    if not (row := connection.execute(asked + " ORDER BY key LIMIT 1", bounds).fetchone()):
        return None
    later = hit.replace(key=row[0], id=row[1], date=row[2], branch=row[3])
    read_text(connection, later)
    return later


def rare_rows(connection: Connection, words: list[str], most_chats: int) -> list[int] | None:
    """Return the rows with these words in a row, or None if too many chats have them."""
    if not db.has_table(connection, "totals"):
        return []
    rows = postings.newest_rows(connection, f'"{" ".join(words)}"', "", _MOST_USES)
    _, numbers = turn_keys.tally(rows, AGENT_WEIGHT)
    return rows if len(rows) < _MOST_USES and len(numbers) <= most_chats else None


def holding(connection: Connection, words: list[str], most_chats: int) -> list[TurnHit]:
    """Return the turns with these words in a row, latest first, if few enough chats have them."""
    if not (rows := rare_rows(connection, words, most_chats)):
        return []
    keys, numbers = turn_keys.tally(rows, AGENT_WEIGHT)
    turns = _by_key(connection, "SELECT key, id, date, branch FROM turns WHERE key", keys)
    chats = _by_key(connection, "SELECT number, session, host FROM chats WHERE number", numbers)
    hits = []
    for key, (turn_id, date, branch) in turns.items():
        hit = TurnHit(kind="turn", key=key, id=turn_id, date=date, branch=branch, score=1.0)
        hit.session, hit.host = chats[turn_keys.split_turn(key)[0]]
        hits.append(hit)
    return sorted(hits, key=lambda hit: (hit.date, hit.key), reverse=True)


def rows_within(connection: Connection, within: Within) -> str:
    """Return the SQL that keeps to the rows of some turns. Only numbers go into it."""
    where = ""
    if within.hosts and db.has_table(connection, "chats"):
        chats = connection.execute("SELECT number, host FROM chats")
        where += turn_keys.in_chats([number for number, host in chats if host in within.hosts])
    if within.since is not None:
        # Dates are not compared as text, as some have a time zone.
        is_recent = f"CAST(strftime('%s', date) AS INTEGER) >= {int(within.since)}"
        where += f" AND rowid >> {turn_keys.ROW_BITS} IN (SELECT key FROM turns WHERE {is_recent})"
    return where


def rank(
    connection: Connection, query: Query, limit: int, branch: str, package: str, where: str
) -> Iterator[TurnHit]:
    """Return the best turns, less their text, which may be huge. The place in hand breaks ties."""
    if not db.has_table(connection, "totals"):
        return iter(())
    totals = connection.execute("SELECT chats, turns FROM totals").fetchone()
    if not totals or not totals[1]:
        return iter(())
    found = postings.gather(connection, query, where)
    scores = _Scores(found, *totals)
    missing = postings.missing_rows(connection, found, scores.turns, turn_keys.ROW_BITS, where)
    for term, rows in missing.items():
        scores.add_rows(term, rows)
    keys = sorted(scores.turns, key=scores.turns.__getitem__, reverse=True)[: limit + _RESCORED]
    period = dates.period_in(query.text)
    if not keys:
        return iter(())
    turns = _by_key(connection, "SELECT key, passages, id, date, branch FROM turns WHERE key", keys)
    final = scores.in_context({key: turns[key][0] for key in keys})
    for key, (_, _, date, its_branch) in turns.items():
        if period:
            final[key] *= 1 + DATE_WEIGHT * dates.closeness(date, period)
        if branch and its_branch == branch:
            final[key] *= 1 + TIE_WEIGHT
        if package and _touches(connection, key, package):
            final[key] *= 1 + TIE_WEIGHT
    best = sorted(keys, key=lambda key: (final[key], turns[key][2]), reverse=True)[:limit]
    numbers = {turn_keys.split_turn(key)[0] for key in best}
    chats = _by_key(connection, "SELECT number, session, host FROM chats WHERE number", numbers)

    def as_hit(key: int) -> TurnHit:
        hit = TurnHit(kind="turn", key=key, score=final[key], words=scores.words_in(key))
        _, hit.id, hit.date, hit.branch = turns[key]
        hit.session, hit.host = chats[turn_keys.split_turn(key)[0]]
        hit.coverage = sum(hit.words.values()) / scores.whole
        return hit

    return map(as_hit, best)


def _by_key(connection: Connection, select: str, keys: Iterable[int]) -> dict[int, Row]:
    rows = connection.execute(f"{select} IN ({','.join(map(str, keys))})")
    return {row[0]: row[1:] for row in rows}


def _touches(connection: Connection, key: int, package: str) -> bool:
    asked = "SELECT instr(trace, ?) FROM turns WHERE key=?"
    return bool(connection.execute(asked, (package, key)).fetchone()[0])
