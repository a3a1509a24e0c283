"""Whether two rules say the same, or the opposite. Their words alone cannot tell which."""

from __future__ import annotations

import re

from cuecard.base.record import Record
from cuecard.search import terms

_SAME = 0.7  # The share of their words that two wordings of one rule have in common.
_CLAUSE = re.compile(r"[,;:!()]|\.(?:\s|$)|\b(?:but|and (?=always|use))\b")
_BAN = re.compile(r"\b(?:never|not|no|don't|dont|avoid|stop|instead of|rather than|over)\b")
_FOLDER = re.compile(r" \(in (\S+)/\)$")
_WORDING = terms.stems(
    "use using prefer repo repository project codebase package going forward future instead "
    "remember"
    " make told said"
)


class Stance(Record):
    wanted: set[str]
    bans: list[set[str]]
    folder: str

    @property
    def banned(self) -> set[str]:
        return set().union(*self.bans)


def with_folder(text: str, folder: str) -> str:
    """The folder is part of the text, so that it shows wherever the rule does."""
    return f"{text} (in {folder}/)" if folder and folder not in text else text


def of(text: str) -> Stance:
    folder = _FOLDER.search(text)
    found = Stance(wanted=set(), bans=[], folder=folder[1] if folder else "")
    for clause in _CLAUSE.split(_FOLDER.sub("", text).lower().replace("’", "'")):
        wanted, *banned = _BAN.split(clause)
        found.wanted |= terms.stems(wanted) - _WORDING
        if ban := terms.stems(" ".join(banned)) - _WORDING:
            found.bans.append(ban)
    return found


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def repeats(new: Stance, old: Stance) -> bool:
    """Say whether the new rule adds nothing to the old one."""
    if new.folder != old.folder or not (new.wanted or new.bans):
        return False
    # It may leave out one half of "use pnpm, never npm", but nothing that narrows a half.
    halves = ((new.wanted, old.wanted), (new.banned, old.banned))
    return all(
        not said or (said <= known and _overlap(said, known) >= _SAME) for said, known in halves
    )


def disagree(one: Stance, other: Stance) -> bool:
    """Say whether one bans the very thing that the other asks for."""
    if one.folder != other.folder:
        return False
    pairs = ((one, other), (other, one))
    return any(
        ban <= asking.wanted and _overlap(ban, asking.wanted) >= 0.5
        for banning, asking in pairs
        for ban in banning.bans
    )
