"""cursor-memory's index lines in memory_summary.md, such as `- **projects** — shop (tests)`."""

from __future__ import annotations

import re

from cuecard.base.text import one_line
from cuecard.config import projects
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import markdown, scoping
from cuecard.search import terms

_INDEX_LINE = re.compile(r"(\s*[-*+] \*\*(preferences|projects|procedures)\*\*[ —–:-]*)(.*)")


def is_index_line(line: str) -> bool:
    return bool(_INDEX_LINE.fullmatch(line))


def _phrases(text: str) -> list[str]:
    """Split at commas and semicolons, but not inside brackets."""
    found = map(str.strip, re.findall(r"(?:\([^()]*\)|[^,;])+", text))
    return [phrase for phrase in found if phrase]


def scope_named(text: str, names: dict[str, str]) -> str:
    for word in re.findall(r"[\w.-]+", text.lower()):
        if scope := names.get(word.strip(".")):
            return scope
    return ""


def scoped_phrases(
    line: str, names: dict[str, str], topics: dict[str, str]
) -> list[tuple[str, str]]:
    """Split an index line, so that each project sees only its own phrases."""
    index = _INDEX_LINE.fullmatch(line)
    if not index or index[2] == "preferences":
        return [(GLOBAL, markdown.unescape(one_line(line)))]
    found = []
    for phrase in _phrases(index[3]):
        scope = scope_named(phrase, names) or topics.get(phrase.lower())
        if not scope and index[2] == "projects":
            scope = projects.name_scope(scoping.label(phrase))
        found.append((scope or GLOBAL, f"- {index[2]}: {phrase}"))
    return found


def without_mention(line: str, removed: Note, notes: list[Note]) -> str:
    """Take out a removed note's phrase, unless another note fits it as well."""
    index = _INDEX_LINE.fullmatch(line)
    if not index:
        return line
    own = terms.stems(f"{removed.label} {removed.text}")
    others = [terms.stems(f"{note.label} {note.text}") for note in notes if not note.is_ours]

    def stays(phrase: str) -> bool:
        words = terms.stems(phrase)
        shared = len(words & own)
        return 2 * shared < len(words) or any(len(words & other) >= shared for other in others)

    def within(group: re.Match[str]) -> str:
        return f"({', '.join(filter(stays, _phrases(group[1])))})"

    rest = re.sub(r"\(([^()]*)\)", within, index[3])
    kept = [phrase for phrase in _phrases(rest) if "(" in phrase or stays(phrase)]
    if kept == _phrases(index[3]):
        return line
    separator = "; " if ";" in rest else ", "
    return index[1] + separator.join(kept)


def without_projects(line: str, names: list[str]) -> str:
    index = _INDEX_LINE.fullmatch(line)
    if not index or index[2] == "preferences":
        return line
    unwanted = {name: name for name in names}
    kept = [phrase for phrase in _phrases(index[3]) if not scope_named(phrase, unwanted)]
    if kept == _phrases(index[3]):
        return line
    return index[1] + "; ".join(kept)
