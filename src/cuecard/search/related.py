"""Stand-ins for the cues of a note that has none: words related to its own."""

from __future__ import annotations

from functools import cache

from cuecard.base import files
from cuecard.base.text import unique
from cuecard.search import terms

_LONGEST_NAME = 3
# The relatives of every word of a long note would match any prompt.
_MOST_WORDS = 60


@cache
def _table() -> dict[str, str]:
    """Map each name, uninflected, to its related words."""
    table = dict(_entries("neighbours.txt"))
    for left, right in _entries("glossary.txt"):
        names = left.split(", ")
        related = " ".join([*(name for name in names if "-" not in name), right])
        for name in names:
            key = " ".join(map(terms.uninflected, name.split("-")))
            table[key] = f"{table.get(key, '')} {related}"
    return table


def _entries(name: str) -> list[tuple[str, str]]:
    lines = files.packaged("search", name).splitlines()
    return [line.partition(": ")[::2] for line in lines if line and line[0] != "#"]


def words(text: str) -> str:
    own = [terms.uninflected(word) for word in terms.words(text)[:_MOST_WORDS]]
    found = []
    for start in range(len(own)):
        for end in range(start + 1, start + _LONGEST_NAME + 1):
            found += _table().get(" ".join(own[start:end]), "").split()
    return " ".join(unique(found))
