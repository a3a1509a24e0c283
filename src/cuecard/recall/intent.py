"""Whether a prompt is about the project, or an aside: small talk, a general question, a typo.

A linear model, whose weights come from the prompts in `training/`.
"""

from __future__ import annotations

from cuecard.base import files, jsontext
from cuecard.search import terms

# The training prompts are short, and say nothing of a longer one.
_LONGEST_CHARS = 240


def features(prompt: str) -> set[str]:
    stems = [terms.stem(word) for word in terms.words(prompt.replace("'", "").replace("’", ""))]
    return {*stems, *map(" ".join, zip(["^", *stems], stems))}


def odds_of_work(prompt: str) -> float:
    """Return log odds: above 0 for work on the project, below for an aside, 0 if unknown."""
    if len(prompt) > _LONGEST_CHARS:
        return 0.0
    weights = jsontext.loads(files.packaged("recall", "intent.json"))
    return float(sum(weights.get(name, 0.0) for name in sorted(features(prompt))))
