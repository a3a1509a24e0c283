"""Knowing a mistake again by the command that makes it, as its error may differ or be hidden.

A slip is the part of a command that was bound to fail, such as `yard logs … --since`. A model
names it, with a gap for whatever would differ on another task.
"""

from __future__ import annotations

from cuecard.base.text import one_line

GAP = "…"


def is_in(slip: str, command: str) -> bool:
    rest = one_line(command)
    for piece in filter(None, map(str.strip, slip.split(GAP))):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True
