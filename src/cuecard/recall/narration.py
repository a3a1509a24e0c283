"""Telling what an agent says between its tools from what it concludes.

This only picks among sentences that are quoted whole, so a wrong guess never changes a meaning.
"""

from __future__ import annotations

_PLANS = ("let me ", "let's ", "i'll ", "i will ", "i'm ", "i need to ", "now ")


def is_plan(sentence: str) -> bool:
    """One word may come first, as in "Good, let me look"."""
    lowered = sentence.lower().replace("’", "'")
    first, _, rest = lowered.partition(" ")
    return lowered.startswith(_PLANS) or (first.endswith(",") and rest.startswith(_PLANS))
