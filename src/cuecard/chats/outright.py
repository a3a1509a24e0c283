"""What a message says outright will last, in its own words.

Code cannot tell whether the next sentence is an exception or another task. So it takes all that
runs from an opener to the end of its paragraph, and a model may trim that later.
"""

from __future__ import annotations

import re

from cuecard.base.record import Record
from cuecard.base.redact import MARK
from cuecard.base.text import one_line
from cuecard.chats import openers, own_words
from cuecard.model.notes import Standing

_LONGEST_CHARS = 600
_FEWEST_WORDS = 4  # With the opener.
_PASTED = "\0"  # Stands for a line that may not be the user's own.
_MOST_FOUND = 6  # A message with more is a pasted document.
# These point outside the sentence, which would then not stand alone in another chat.
_POINTS_AWAY = re.compile(
    r"(?i)\b(?:this(?! (?:repo|repository|project|codebase)\b)|(?<!^remember )that|it|them|until"
    r"|(?:these|those)\b(?![^.]*:$))\b"
)


class Said(Record):
    text: str
    standing: Standing


def find(message: str) -> list[Said]:
    if message.startswith(("/", "!")):
        return []
    found: list[Said] = []
    for paragraph in _paragraphs(message):
        found += filter(None, map(_statement, _passages(paragraph)))
    return found if len(found) <= _MOST_FOUND else []


def _paragraphs(message: str) -> list[list[str]]:
    """Return each one's lines. A list belongs to the line before it, also after a gap."""
    typed = set(own_words.typed(message))
    found: list[list[str]] = [[]]
    is_after_gap = False
    for line in map(str.strip, message.split("\n")):
        hangs = own_words.is_item(line) or "".join(found[-1][-1:]).endswith(":")
        if line and is_after_gap and not hangs:
            found.append([])
        if line:
            found[-1].append(line if line in typed else _PASTED)
        is_after_gap = not line
    return found


def _passages(lines: list[str]) -> list[list[str]]:
    """Return the sentences from each opener to the next."""
    found: list[list[str]] = []
    for line, following in zip(lines, [*lines[1:], ""]):
        # A list's item is never a rule by itself.
        for sentence in [line] if own_words.is_item(line) else own_words.sentences(line):
            if openers.standing_of(own_words.bare(sentence)):
                found.append([own_words.bare(sentence)])
            elif found:
                found[-1].append(sentence)
            elif sentence.endswith(":") and following != _PASTED:
                return []  # What follows hangs on this.
    return found


def _statement(sentences: list[str]) -> Said | None:
    first = own_words.masked(sentences[0])
    standing = openers.standing_of(first)
    if not standing or _POINTS_AWAY.search(first) or first.endswith(("?", "？")):
        return None
    if _PASTED in sentences:
        return None
    text = one_line(" ".join(sentences))
    says_something = len(text.split()) >= _FEWEST_WORDS or not text.isascii()
    if not says_something or len(text) > _LONGEST_CHARS or MARK in text or text.endswith(":"):
        return None
    return Said(text=text, standing=standing)
