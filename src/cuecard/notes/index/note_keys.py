"""The numbers in the note index. Nothing else knows their bits.

A note's key is its scope's number, then its own, then one bit for "it has cues". Its main row
holds its cues, or else its text. With cues, another row holds its text.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


ROW_BITS = 1  # That a row has beyond its note's key.
_OWN_BITS = 24
# By a row's last two bits: text with no cues, text beside cues, a cue.
_STRENGTHS = {1: 1.1, 2: 0.7, 3: 1.0}


def bounds(scope: int) -> tuple[int, int]:
    """Return a scope's first and last key."""
    return scope << _OWN_BITS, ((scope + 1) << _OWN_BITS) - 1


def after(last: int, *, has_cues: bool) -> int:
    return (last | 1) + 1 + int(has_cues)


def rows_of(key: int) -> tuple[int, int]:
    """Return the other row, then the main one."""
    return 2 * key, 2 * key + 1


def strengths(rows: list[int]) -> dict[int, float]:
    """Return how much a word in these rows counts, by note. The main row has the last word."""
    return {row >> ROW_BITS: _STRENGTHS[row & 3] for row in sorted(rows)}


def in_notes(keys: Iterable[int]) -> str:
    """Return the SQL that keeps to these notes' rows."""
    return f" AND rowid >> {ROW_BITS} IN ({','.join(map(str, keys))})"


def in_scopes(scopes: Iterable[int]) -> str:
    """Return the SQL that keeps to these scopes' rows."""
    return f"AND rowid >> {_OWN_BITS + ROW_BITS} IN ({','.join(map(str, scopes))})"
