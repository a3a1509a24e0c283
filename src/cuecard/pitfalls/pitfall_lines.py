"""A pitfall as an agent reads it.

Only commands are quoted. A tool's output may say anything, and these lines are in our voice.
"""

from __future__ import annotations

from cuecard.base.text import clip, count, inert, line_bytes, unique
from cuecard.pitfalls import command_text
from cuecard.pitfalls.mishaps import Mishap
from cuecard.pitfalls.ways_round import Way

_OPENING_LINE_BYTES = 160
_LEAST_FAILED_CHARS = 24


def _pair(mishap: Mishap) -> list[str]:
    """Return what failed and what worked, as far as an agent may be told."""
    way = mishap.way or Way()
    pair = way.named or [f"{part} …" for part in way.swap] or [mishap.command, way.command]
    return [command_text.brief(command) for command in pair]


def _sentence(best: Mishap, failed: str, worked: list[str]) -> str:
    failed = command_text.quoted(failed)
    ways = ", and once ".join(map(command_text.quoted, worked))
    if best.way and best.way.is_own:  # Nobody saw it work.
        return f"{failed} failed; the user's fix is {ways}."
    return f"{failed} failed; then {ways} worked."


def _line(label: str, best: Mishap, failed: str, worked: list[str]) -> str:
    return inert(f"- [{label}] {_sentence(best, failed, worked)}")


def unlabelled(best: Mishap) -> str:
    failed, worked = _pair(best)
    return _sentence(best, failed, [worked])


def after_failure(name: str, chats: int, ways: list[Mishap]) -> str:
    best, *others = ways
    # Another is worth telling if it mends the very same call, in another way.
    others = [one for one in others if one.error == best.error]
    others = [one for one in others if one.way and not one.way.has_moved]
    worked = unique(_pair(one)[1] for one in [best, *others])
    label = f"{name}, {count(chats, 'chat')}, {best.turn}, {best.at[:10]}"
    return _line(label, best, _pair(best)[0], worked[:2])


def in_opening(name: str, best: Mishap) -> str:
    """Return a short line, or nothing if what worked would have to be cut off."""
    label = f"{name}, {best.turn}"
    failed, worked = _pair(best)
    lines = [_line(label, best, failed, [worked])]
    if best.way and best.way.is_spelling and not best.way.named:
        for context in (2, 1):
            failed = command_text.apart_from(best.command, best.way.command, context)
            worked = command_text.apart_from(best.way.command, best.command, context)
            lines.append(_line(label, best, failed, [worked]))
    lines.append(_line(label, best, clip(failed, _LEAST_FAILED_CHARS), [worked]))
    return next((line for line in lines if line_bytes(line) <= _OPENING_LINE_BYTES), "")
