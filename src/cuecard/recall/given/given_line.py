"""The line that shows the user what their agent was just given."""

from __future__ import annotations

from cuecard.base.text import count


def counted(number: int, noun: str, wording: str = "{}") -> list[str]:
    """Return a part of the line, or no part if there is nothing to count."""
    return [wording.format(count(number, noun))] if number else []


def bullets_in(block: str) -> int:
    """Count the items that found room in a block."""
    return block.count("\n- ")


def of(parts: list[str]) -> str:
    if not parts:
        return ""
    *first, last = parts
    return f"Cuecard: {', '.join(first)}, and {last}" if first else f"Cuecard: {last}"
