"""Ranking past turns for a query: the turn's own words, its best passage, and its chat."""

from __future__ import annotations

import math

from cuecard.chats import turn_keys
from cuecard.model import TurnHit
from cuecard.search import dates, db, postings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.search.postings import Term
    from cuecard.search.queries import Query


AGENT_WEIGHT = 0.75  # The agent says far more than the user, so each of its words says less.
SATURATION = 2.0  # As bm25's k1: a word's tenth use in a chat adds little.
TURN_LENGTH = 0.05  # A long turn matches more by luck.
CHAT_WEIGHT = 1.5  # The rest of its chat shows what a turn is about.
PASSAGE_WEIGHT = 0.3  # Words close together beat the same words far apart.
DATE_WEIGHT = 2.0  # For a turn from the time that the query names.
OPENING_WEIGHT = 0.15  # A chat's first turn says what all of it is about.
TIE_WEIGHT = 0.02  # For the same branch, and for the same package.
_RESCORED = 25  # Turns beyond the limit that may still rise into it.


class _Scores:
    def __init__(self, found: list[Term], chat_total: int, turn_total: int) -> None:
        self.turns: dict[int, float] = {}
        self._passages: dict[int, dict[int, float]] = {}  # By turn, then by row.
        self._chats: list[tuple[float, dict[int, float]]] = []
        self._words: list[tuple[Term, float, dict[int, float]]] = []
        for term in found:
            self._add(term, chat_total, turn_total)

    def _add(self, term: Term, chat_total: int, turn_total: int) -> None:
        in_turn: dict[int, float] = {}
        in_chat: dict[int, float] = {}
        places = turn_keys.split_rows(term.rows)
        for chat, turn, by_user in places:
            strength = 1.0 if by_user else AGENT_WEIGHT
            in_chat[chat] = in_chat.get(chat, 0.0) + strength
            if by_user or turn not in in_turn:
                in_turn[turn] = strength
        worth = term.weight * postings.rarity(len(in_turn) * term.spread, turn_total)
        for turn, strength in in_turn.items():
            self.turns[turn] = self.turns.get(turn, 0.0) + worth * strength
        for row, (_, turn, _) in zip(term.rows, places):
            passages = self._passages.setdefault(turn, {})
            passages[row] = passages.get(row, 0.0) + worth
        holders = min(chat_total, len(in_chat) * term.spread)
        inverse = math.log(1 + (chat_total - holders + 0.5) / (holders + 0.5))
        self._chats.append((term.weight * inverse / math.log(2 + chat_total), in_chat))
        if not term.is_phrase:
            self._words.append((term, worth, in_turn))

    def of_chat(self, chat: int) -> float:
        total = 0.0
        for worth, in_chat in self._chats:
            uses = in_chat.get(chat, 0.0)
            total += worth * uses * (SATURATION + 1) / (uses + SATURATION)
        return total

    def best_passage(self, turn: int) -> float:
        return max(self._passages[turn].values())

    def words_in(self, turn: int) -> dict[str, float]:
        return {term.text: worth for term, worth, holders in self._words if turn in holders}

    @property
    def whole(self) -> float:
        return sum(worth for _, worth, _ in self._words)


def read_text(connection: Connection, hit: TurnHit) -> None:
    asked = "SELECT user, reply, trace, ending FROM turns WHERE key=?"
    hit.user, hit.reply, hit.trace, hit.ending = connection.execute(asked, (hit.key,)).fetchone()


def following(connection: Connection, hit: TurnHit) -> TurnHit | None:
    """Return the next turn of the same chat, with its text."""
    asked = "SELECT id, date, branch FROM turns WHERE key=?"
    if not (row := connection.execute(asked, (hit.key + 1,)).fetchone()):
        return None
    later = hit.replace(key=hit.key + 1, id=row[0], date=row[1], branch=row[2])
    read_text(connection, later)
    return later


def rank(
    connection: Connection, query: Query, limit: int, branch: str, package: str
) -> list[TurnHit]:
    """Return the best turns, less their text, which may be huge. The place in hand breaks ties."""
    if not db.has_table(connection, "totals"):
        return []
    totals = connection.execute("SELECT chats, turns FROM totals").fetchone()
    if not totals or not totals[1]:
        return []
    found = postings.gather(connection, query)
    postings.complete(connection, found, turn_keys.ROW_BITS)
    scores = _Scores(found, *totals)
    keys = sorted(scores.turns, key=scores.turns.__getitem__, reverse=True)[: limit + _RESCORED]
    hits = [_scored(connection, key, scores) for key in keys]
    period = dates.period_in(query.text)
    for hit in hits:
        hit.score *= 1 + DATE_WEIGHT * dates.closeness(hit.date, period)
        if branch and hit.branch == branch:
            hit.score *= 1 + TIE_WEIGHT
        if package and _touches(connection, hit.key, package):
            hit.score *= 1 + TIE_WEIGHT
    return sorted(hits, key=lambda hit: (hit.score, hit.date), reverse=True)[:limit]


def _scored(connection: Connection, key: int, scores: _Scores) -> TurnHit:
    run = connection.execute
    chat, position = turn_keys.split_turn(key)
    hit = TurnHit(kind="turn", key=key, words=scores.words_in(key))
    hit.coverage = sum(hit.words.values()) / scores.whole
    hit.session, hit.host = run(
        "SELECT session, host FROM chats WHERE number=?", (chat,)
    ).fetchone()
    asked = "SELECT id, date, branch, passages FROM turns WHERE key=?"
    hit.id, hit.date, hit.branch, passages = run(asked, (key,)).fetchone()
    own = scores.turns[key] / max(1, passages / 2) ** TURN_LENGTH
    hit.score = own + PASSAGE_WEIGHT * scores.best_passage(key) + CHAT_WEIGHT * scores.of_chat(chat)
    hit.score /= 1 + PASSAGE_WEIGHT + CHAT_WEIGHT
    if position == 0:
        hit.score *= 1 + OPENING_WEIGHT
    return hit


def _touches(connection: Connection, key: int, package: str) -> bool:
    asked = "SELECT instr(trace, ?) FROM turns WHERE key=?"
    return bool(connection.execute(asked, (package, key)).fetchone()[0])
