"""The numbers in the turn index. Nothing else knows their bits.

A turn's key is its chat's number, then its position in that chat. A passage's row is its turn's
key, then its own number, then one bit for "the user wrote it".
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

ROW_BITS = 10  # That a row has beyond its turn's key.
_POSITION_BITS = 22
_CHAT_SHIFT = ROW_BITS + _POSITION_BITS
MOST_PASSAGES = 1 << (ROW_BITS - 1)


def of_turn(chat: int, position: int) -> int:
    return (chat << _POSITION_BITS) + position


def split_turn(key: int) -> tuple[int, int]:
    """Return the chat's number, and the turn's position."""
    return divmod(key, 1 << _POSITION_BITS)


def of_passage(turn: int, number: int, *, by_user: bool) -> int:
    return (turn << ROW_BITS) + 2 * number + int(by_user)


def in_chats(chats: list[int]) -> str:
    """Return the SQL that keeps to these chats' rows."""
    return f"AND rowid >> {_CHAT_SHIFT} IN ({','.join(map(str, chats))})"


def tally(rows: list[int], agents: float) -> tuple[dict[int, float], dict[int, float]]:
    """Return each turn's strongest row, and the sum of each chat's rows.

    A row that the user wrote counts 1, and any other `agents`.
    """
    by_turn: dict[int, float] = {}
    by_chat: dict[int, float] = {}
    for row in rows:
        chat = row >> _CHAT_SHIFT
        if row & 1:
            by_turn[row >> ROW_BITS] = 1.0
            by_chat[chat] = by_chat.get(chat, 0.0) + 1.0
        else:
            by_turn.setdefault(row >> ROW_BITS, agents)
            by_chat[chat] = by_chat.get(chat, 0.0) + agents
    return by_turn, by_chat


def rows_in(rows: list[int], turns: Container[int]) -> list[tuple[int, int]]:
    """Return the rows that are of these turns, each after its turn."""
    return [(row >> ROW_BITS, row) for row in rows if row >> ROW_BITS in turns]
