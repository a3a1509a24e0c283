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
MOST_PASSAGES = 1 << (ROW_BITS - 1)


def of_turn(chat: int, position: int) -> int:
    return (chat << _POSITION_BITS) + position


def split_turn(key: int) -> tuple[int, int]:
    """Return the chat's number, and the turn's position."""
    return divmod(key, 1 << _POSITION_BITS)


def of_passage(turn: int, number: int, *, by_user: bool) -> int:
    return (turn << ROW_BITS) + 2 * number + int(by_user)


def by_turn(rows: list[int], agents: float) -> dict[int, float]:
    """Return the turns of these rows: 1 where the user wrote one of them, or else `agents`."""
    found = {row >> ROW_BITS: agents for row in rows}
    found.update({row >> ROW_BITS: 1.0 for row in rows if row & 1})
    return found


def by_chat(rows: list[int], agents: float) -> dict[int, float]:
    """Count the rows of each chat, with the agent's as `agents` each."""
    shift = ROW_BITS + _POSITION_BITS
    found: dict[int, float] = {}
    for row in rows:
        chat = row >> shift
        found[chat] = found.get(chat, 0.0) + (1.0 if row & 1 else agents)
    return found


def rows_in(rows: list[int], turns: Container[int]) -> list[tuple[int, int]]:
    """Return the rows that are of these turns, each after its turn."""
    return [(row >> ROW_BITS, row) for row in rows if row >> ROW_BITS in turns]
