"""The team's guards, in the form that `recall/guards.py` matches."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.notes.index.triggers import Trigger
from cuecard.recall.guards import Guard
from cuecard.team import reading


def of(root: str, kind: str) -> list[Guard]:
    """Return the guards on a kind of call."""
    try:
        lines = reading.read(root)
    except (CuecardError, OSError):
        return []  # The opening has said why. The user's own guards must still hold.
    return [
        Guard(pattern=pattern, rule=Trigger(id=line.id, text=line.text))
        for line in lines
        for pattern in (line.guards if kind == "shell" else line.guard_paths)
    ]
