"""How rules are put to the agent, and which of them fit."""

from __future__ import annotations

from cuecard.base.text import count, fit, inert, unique
from cuecard.model.notes import Note
from cuecard.notes.citations import marks
from cuecard.notes.ownership import LEARNED, STATED

OWN_HEADER = "Standing rules, newest first. Where two disagree, the newer one wins:"
LEARNED_HEADER = "They have asked for these before. Weigh each against today's task:"
_QUOTED_WHOLE = "quoted in full: any one-off task in it is already done"


def is_learned(rule: Note) -> bool:
    return rule.source == LEARNED and bool(rule.times)


def line(rule: Note) -> str:
    times = count(rule.times, "chat") if rule.times else ""
    date = "" if is_learned(rule) else rule.date[:10]
    text = inert(rule.text + marks.remark(rule.missing))
    return f"- {text} ({', '.join(unique([_caveat(rule), times, date, rule.id]))})"


def _caveat(rule: Note) -> str:
    """Code takes a paragraph whole, as its next sentence may be the exception."""
    goes_on = any(end in rule.text for end in (". ", "? ", "! ", "。"))
    return _QUOTED_WHOLE if goes_on and rule.source == STATED else ""


def fitting(ranked: list[Note], budget: int) -> list[Note]:
    by_line = {line(rule): rule for rule in ranked}
    return [by_line[kept] for kept in fit(list(by_line), budget)]


def lines(rules: list[Note]) -> list[str]:
    """Those that were stated stand newest first, and the learned ones in their given order."""
    own = [rule for rule in rules if not is_learned(rule)]
    own.sort(key=lambda rule: rule.date, reverse=True)
    parts = {OWN_HEADER: own, LEARNED_HEADER: list(filter(is_learned, rules))}
    return [text for header, part in parts.items() if part for text in (header, *map(line, part))]
