"""Ranking past turns for a query: the turn's own words, its best passage, and its chat."""

from __future__ import annotations

import math

from cuecard.memory import dates, db, postings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.core.jsontext import Json
    from cuecard.memory.postings import Term
    from cuecard.memory.terms import Query

# A passage's row is its chat's number, its turn's, its own, and a bit for "the user wrote it".
CHAT_SHIFT, TURN_SHIFT = 32, 10

AGENT_WEIGHT = 0.75
PHRASE_WEIGHT = 0.4
SATURATION = 2.0
TURN_LENGTH = 0.05
CHAT_WEIGHT = 1.5
PASSAGE_WEIGHT = 0.3
DATE_WEIGHT = 2.0
# A chat's first turn says what all of it is about.
OPENING_WEIGHT = 0.15
TIE_WEIGHT = 0.02
_FIELDS, _TEXTS = ("id", "date", "branch", "passages"), ("user", "reply", "trace")


class _Scores:
    def __init__(self, terms: list[Term], totals: tuple[int, int]) -> None:
        self.turns: dict[int, float] = {}
        self.passages: dict[int, float] = {}
        self.chats: list[tuple[float, dict[int, float]]] = []
        self.words: list[tuple[float, float, dict[int, float]]] = []
        for term in terms:
            self._add(term, totals[0], totals[1])

    def _add(self, term: Term, chat_total: int, turn_total: int) -> None:
        in_turn: dict[int, float] = {}
        in_chat: dict[int, float] = {}
        for row in term.rows:
            strength, turn, chat = (
                1.0 if row & 1 else AGENT_WEIGHT,
                row >> TURN_SHIFT,
                row >> CHAT_SHIFT,
            )
            in_chat[chat] = in_chat.get(chat, 0.0) + strength
            if row & 1 or turn not in in_turn:
                in_turn[turn] = strength
        weight = term.weight * (PHRASE_WEIGHT if term.is_phrase else 1.0)
        worth = weight * postings.rarity(len(in_turn) * term.spread, turn_total)
        for turn, strength in in_turn.items():
            self.turns[turn] = self.turns.get(turn, 0.0) + worth * strength
        for row in term.rows:
            self.passages[row] = self.passages.get(row, 0.0) + worth
        holders = min(chat_total, len(in_chat) * term.spread)
        inverse = math.log(1 + (chat_total - holders + 0.5) / (holders + 0.5))
        self.chats.append((weight * inverse / math.log(2 + chat_total), in_chat))
        if not term.is_phrase:
            self.words.append((term.weight, worth, in_turn))

    def of_chat(self, chat: int) -> float:
        counts = ((worth, found[chat]) for worth, found in self.chats if chat in found)
        return sum(worth * n * (SATURATION + 1) / (n + SATURATION) for worth, n in counts)

    def best_passages(self, turns: set[int]) -> dict[int, float]:
        best = dict.fromkeys(turns, 0.0)
        for row, score in self.passages.items():
            if score > best.get(row >> TURN_SHIFT, math.inf):
                best[row >> TURN_SHIFT] = score
        return best

    def coverage(self, turn: int) -> float:
        """Return how much of what is telling in the query this turn holds."""
        whole = sum(worth for _, worth, _ in self.words)
        return sum(worth for _, worth, found in self.words if turn in found) / whole

    def matched(self, turn: int) -> float:
        return sum(weight for weight, _, found in self.words if turn in found)


def _read(connection: Connection, key: int, fields: tuple[str, ...]) -> Json:
    asked = f"SELECT {', '.join(fields)} FROM turns WHERE key=?"
    return dict(zip(fields, connection.execute(asked, (key,)).fetchone()))


def with_text(connection: Connection, hit: Json) -> Json:
    return {**hit, **_read(connection, hit["key"], _TEXTS)}


def rank(connection: Connection, query: Query, limit: int, branch: str, package: str) -> list[Json]:
    """Return the best turns, less their text, which may be huge. The place in hand breaks ties."""
    run = connection.execute
    totals = run("SELECT * FROM totals").fetchone() if db.has_table(connection, "totals") else None
    if not totals or not totals[1]:
        return []
    terms = postings.gather(connection, query)
    postings.complete(connection, terms, TURN_SHIFT)
    scores = _Scores(terms, totals)
    keys = sorted(scores.turns, key=scores.turns.__getitem__, reverse=True)[: limit + 25]
    passages, period = scores.best_passages(set(keys)), dates.period_in(query.text)
    hits = []
    for key in keys:
        turn = _read(connection, key, _FIELDS)
        chat = key >> CHAT_SHIFT - TURN_SHIFT
        session, host = run("SELECT session, host FROM chats WHERE number=?", (chat,)).fetchone()
        own = scores.turns[key] / max(1, turn.pop("passages") / 2) ** TURN_LENGTH
        score = own + PASSAGE_WEIGHT * passages[key]
        score += CHAT_WEIGHT * scores.of_chat(chat)
        score *= 1 + OPENING_WEIGHT * (key == chat << CHAT_SHIFT - TURN_SHIFT)
        score *= 1 + DATE_WEIGHT * dates.closeness(turn["date"], period)
        ties = (
            branch and branch == turn["branch"],
            package and package in _read(connection, key, ("trace",))["trace"],
        )
        score *= (1 + TIE_WEIGHT * sum(map(bool, ties))) / (1 + PASSAGE_WEIGHT + CHAT_WEIGHT)
        support = {
            "key": key,
            "coverage": scores.coverage(key),
            "matched": scores.matched(key),
            "focus": passages[key],
        }
        hits.append(
            {"kind": "turn", **turn, "session": session, "host": host, "score": score, **support}
        )
    return sorted(hits, key=lambda hit: (hit["score"], hit["date"]), reverse=True)[:limit]
