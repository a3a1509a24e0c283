"""Reading the team's file. Anyone who can commit wrote it, so it yields only text and guards."""

from __future__ import annotations

import os
import re

from cuecard.base import files, paths
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.limits import TEAM_BYTES, TEAM_LINES
from cuecard.base.text import gist, one_line, printable
from cuecard.model.agents_marks import SHARED_HEADING
from cuecard.model.notes import Note, Standing
from cuecard.notes import agents_file, markdown, outline
from cuecard.team import place

ID_START = "team-"
TITLE = "Team notes"
RULES = "Rules"
NOTES = "Notes"
PITFALLS = "Pitfalls"
# What the lines beneath each of our own headings are.
_STANDINGS: dict[str, Standing] = {
    TITLE.lower(): "rule",
    RULES.lower(): "rule",
    SHARED_HEADING.strip("# ").lower(): "rule",
    NOTES.lower(): "note",
    PITFALLS.lower(): "note",
}
_COMMENT = re.compile(r"(?<!\\)<!--[^<>]*-->")
_ORIGIN = re.compile(r"<!-- from (\w+) (\w+) -->")
_PATHS = re.compile(r" \(paths: [^()]*\)$")
_CONFLICT_MARK = re.compile(r"(<{7}|\|{7}|={7}|>{7})(?: |$)")


class Line(Note):
    """A bullet. Its id comes from its words, so one that is reworded is no longer muted."""

    origin: str = ""  # The note or pitfall that `share` wrote it from.
    is_edited: bool = False  # By hand, since then.

    @property
    def gist(self) -> str:
        return gist(_PATHS.sub("", self.text))


def require_inside(root: str, path: str) -> None:
    """A link could bring in any file of this machine, or have `share` write over one."""
    if not paths.inside(paths.resolved(root), root, paths.resolved(path)):
        raise CuecardError(f"{path} is a link that leads out of the repository")


def checked_path(root: str) -> str:
    path = place.path(root)
    require_inside(root, path)
    if os.path.exists(path) and not os.path.isfile(path):
        raise CuecardError(f"{path} is not a file")
    if files.size(path) > TEAM_BYTES:
        raise CuecardError(f"{path} is larger than {TEAM_BYTES // 1024} KB: shorten it")
    return path


def read(root: str) -> list[Line]:
    if not place.is_in(root):
        return []
    path = checked_path(root)
    rows = printable(files.read_text(path)).split("\n")
    if len(rows) > TEAM_LINES:
        raise CuecardError(f"{path} has more than {TEAM_LINES:,} lines: shorten it")
    return list({line.id: line for line in parse(rows)}.values())


def has_conflict(rows: list[str]) -> bool:
    return any(row.startswith("<<<<<<< ") for row in rows)


def seal(words: str) -> str:
    """Return what tells a line as `share` wrote it from one that was edited."""
    return sha(one_line(words), 6)


def parse(rows: list[str]) -> list[Line]:
    rows = _without_conflict_marks(rows)
    asides = outline.asides(rows)
    headings = outline.headings(rows)
    found = []
    standing: Standing = "rule"
    position = 0
    while position < len(rows):
        end = position + 1
        if position in headings:
            level, title = headings[position]
            name = title.strip(" #:").lower()
            if name in _STANDINGS:
                rows[position] = "#" * level + " "  # It says nothing of the lines beneath it.
                standing = _STANDINGS[name]
        elif position not in asides and outline.BULLET.match(rows[position]):
            end = outline.end_of_bullet(rows, position)
            line = _line(" ".join(rows[at] for at in range(position, end) if at not in asides))
            if line.text.strip("-*_ "):
                found.append(line.replace(span=(position, end), standing=standing))
        position = end
    for line, lead in zip(found, list(agents_file.leads(rows, list(found)))):
        line.text = lead + line.text
        line.id = ID_START + sha(gist(markdown.with_guards(line)), 8)
    return found


def _line(bullet: str) -> Line:
    words = one_line(_COMMENT.sub("", outline.BULLET.sub("", bullet, 1)))
    line = Line(text=markdown.unescape(words))
    markdown.take_guards(line)
    if origin := _ORIGIN.search(bullet):
        line.origin = origin[1]
        line.is_edited = origin[2] != seal(words)
    return line


def _without_conflict_marks(rows: list[str]) -> list[str]:
    """Both sides of a conflict count, but not the ancestor that git may show between them."""
    kept = []
    is_ancestor = False
    for row in rows:
        if mark := _CONFLICT_MARK.match(row):
            is_ancestor = mark[1].startswith("|")
        kept.append("" if mark or is_ancestor else row)
    return kept
