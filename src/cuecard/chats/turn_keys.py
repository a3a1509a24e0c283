"""The numbers in the turn index. Nothing else knows their bits.

A turn's key is its chat's number, then its position in that chat. A passage's row is its turn's
key, then its own number, then one bit for "the user wrote it".
"""

from __future__ import annotations

ROW_BITS = 10  # That a row has beyond its turn's key.
_POSITION_BITS = 22
MOST_PASSAGES = 1 << (ROW_BITS - 1)


def of_turn(chat: int, position: int) -> int:
    return (chat << _POSITION_BITS) + position


def split_turn(key: int) -> tuple[int, int]:
    """Return the chat's number, and the turn's position."""
    return divmod(key, 1 << _POSITION_BITS)


def of_passage(turn: int, number: int, *, by_user: bool) -> int:
    return (turn << ROW_BITS) + 2 * number + int(by_user)


def split_rows(rows: list[int]) -> list[tuple[int, int, int]]:
    """Return each row's chat, its turn, and whether the user wrote it."""
    chat_shift = ROW_BITS + _POSITION_BITS
    return [(row >> chat_shift, row >> ROW_BITS, row & 1) for row in rows]
