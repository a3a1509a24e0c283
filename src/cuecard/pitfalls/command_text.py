"""Shortening a command to what a reader needs of it."""

from __future__ import annotations

import difflib
import re

from cuecard.base.text import clip, ends, one_line

MOST_CHARS = 150
_DOCUMENT = re.compile(r"""(?s)(<<-? ?['"]?(\w+)[^\n]*)\n.*?(?:\n\2\b|\Z)""")
_LONG_STRING = re.compile(r"""(?s)(["'])((?:(?!\1).){60})(?:(?!\1).){10,}\1""")
_LONG_PATH = re.compile(r"(?<= )\w[\w.@-]*(?:/[\w.@-]+){2,}(/[\w.@-]+)")
_ABSOLUTE_PATH = re.compile(r"(?<= )(?:/[\w.@-]+){3,}((?:/[\w.@-]+){2})")
_STAGE_END = re.compile(r"(?<=;) |(?<= &&) |(?<= \|) |(?<= \|\|) ")
_MOST_STAGES = 6


def flat(command: str) -> str:
    return one_line(command.replace(" 2>&1", ""))


def quoted(command: str) -> str:
    """Put it in a Markdown code span, which none of its own backticks can end."""
    if not (runs := re.findall("`+", command)):
        return f"`{command}`"
    fence = max(runs) + "`"
    return f"{fence} {command} {fence}"


def _without_documents(command: str) -> str:
    return flat(_DOCUMENT.sub(r"\1 …", command))


def squeezed(command: str) -> str:
    """Leave out here-documents and, if it is still long, most of its strings and paths."""
    short = _without_documents(command)
    if len(short) > MOST_CHARS:
        short = _LONG_PATH.sub(r"…\1", _LONG_STRING.sub(r"\1\2…\1", short))
    return short


def brief(command: str) -> str:
    return clip(squeezed(command), MOST_CHARS)


def beside(command: str, other: str, most_chars: int) -> str:
    """Shorten a command for a reader who compares it with another, and looks for the fault."""
    short = _without_documents(command)
    if len(short) <= most_chars:
        return short
    short = _ABSOLUTE_PATH.sub(r"…\1", apart_from(short, other, context=3))
    return _by_stages(short, most_chars)


def _by_stages(line: str, room: int) -> str:
    """Any stage may be the one at fault, so each keeps its ends, and a short one stays whole."""
    stages = _STAGE_END.split(line)
    if len(stages) > _MOST_STAGES:
        stages[_MOST_STAGES - 2 : -1] = ["…"]
    shortest_first = sorted(range(len(stages)), key=lambda place: len(stages[place]))
    for done, place in enumerate(shortest_first):
        stages[place] = ends(stages[place], room // (len(stages) - done))
        room -= len(stages[place])
    return " ".join(stages)


def apart_from(command: str, other: str, context: int) -> str:
    """Keep its first words, and those in and round the places where it differs from the other."""
    words = flat(command).split()
    kept = set(range(context))
    matcher = difflib.SequenceMatcher(a=words, b=flat(other).split(), autojunk=False)
    for change, start, end, _, _ in matcher.get_opcodes():
        if change != "equal":
            kept.update(range(start - context, end + context))
    shown = []
    for place, word in enumerate(words):
        if place in kept:
            shown.append(word)
        elif place - 1 in kept:
            shown.append("…")
    return " ".join(shown)
