"""Recognising a plain note on one line of our own writing, without reading all of it.

Nearly every line of a large MEMORY.md is one, and a change looks into few of them.
"""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING, Union

from cuecard.model.notes import STANDING_TOPICS, Note, Standing
from cuecard.notes import outline

if TYPE_CHECKING:
    from cuecard.notes.markdown import Place

Glance = tuple[str, ...]  # A topic, a text, an id and a scope.

# A change reads the file before and after, and nearly all bullets are the same both times.
MOST_KEPT_BULLETS = 50_000
_STANDINGS = "|".join(STANDING_TOPICS.values())
_PLAIN_NOTE = re.compile(
    rf"- \*\*\[(?!(?i:{_STANDINGS})\])([\w ./-]{{1,80}})\]\*\* ([^<\s][^<]*) "
    rf'{outline.OUR_COMMENT}{{"id":"([a-z0-9]+)","scope":"([\w.:/-]+)"([^>]*) -->'
)
_GUARD = re.compile(r"(?i)\(guard")


class Skimmed:
    """What is known of such a note, by the names that `Note` has. `markdown.whole` gives that."""

    standing: Standing = "note"
    is_ours = True

    def __init__(self, line: str, seen: Glance, position: int, place: Place) -> None:
        self.topic, self.text, self.id, self.scope = seen
        self.span = (position, position + 1)
        self.line = line
        self.place = place


Entry = Union[Note, Skimmed]


@functools.lru_cache(MOST_KEPT_BULLETS)
def glance(line: str) -> Glance | None:
    """Return None unless reading the whole line is sure to find the same."""
    found = _PLAIN_NOTE.fullmatch(line)
    if not found:
        return None
    topic, text, note_id, scope, rest = found.groups()
    shown = f"{topic} {text} "
    if "  " in shown or not shown.isprintable() or _GUARD.search(shown):
        return None  # Reading changes such words.
    if "<" in rest or "\\" in rest or '"id"' in rest or '"scope"' in rest:
        return None  # There may be a second comment or key, and the last counts.
    return topic, text, note_id, scope
