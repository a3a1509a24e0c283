"""AGENTS.md and its like: taking notes out of one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB
from cuecard.base.text import one_line, unique
from cuecard.model.agents_marks import TEAM_FILE
from cuecard.model.notes import Note
from cuecard.notes import markdown, outline
from cuecard.store import layout

_LARGEST_BYTES = MB
_COMMENT = re.compile(r"<!--.*?-->")
_FRONT_MATTER = re.compile(r"(?s)\A---\n.*?\n---\n")
# An entry in the index of Claude Code's memory: `[Title](file.md) — what it is about`.
_POINTER = re.compile(r"\[([^\]]+)\]\(([\w.-]+\.md)\)")


def _read(path: str) -> str:
    if files.size(path) > _LARGEST_BYTES:
        raise CuecardError(f"{path} is larger than {_LARGEST_BYTES // MB} MB")
    return files.read_typed(path)


def texts_in(path: str) -> list[str]:
    """Return a file's bullets, each after what it hangs on. Claude's memory file is one text."""
    os.stat(path)  # A missing file is an error here.
    if os.path.abspath(path).replace(os.sep, "/").endswith("/" + TEAM_FILE):
        raise CuecardError("it is the team's file, which is read in place and never copied")
    text = _read(path)
    body = _FRONT_MATTER.sub("", text)
    lines = markdown.lines_of(body)
    notes = markdown.parse(lines)
    if body != text and not notes:
        return unique([one_line(body)])
    return unique(
        _followed(note.text, path) or lead + note.text
        for note, lead in zip(notes, leads(lines, notes))
    )


def topics_in(path: str, index: str) -> dict[str, str]:
    """Return what a file of Claude Code's memory says, each text by a name that it keeps."""
    if path != index:
        name = os.path.basename(path)
        titles = {file: f"{title}: " for title, file in _POINTER.findall(_read(index))}
        body = one_line(_FRONT_MATTER.sub("", _read(path)))
        return {name: titles.get(name, "") + body} if body else {}
    lines = _read(path).split("\n")
    notes = markdown.parse(lines)
    led = zip(notes, leads(lines, notes))
    return {note.text: lead + note.text for note, lead in led if not _POINTER.match(note.text)}


def leads(lines: list[str], notes: list[Note]) -> Iterator[str]:
    """Yield the headings above each note, and the prose before its list: either may say "never"."""
    headings = outline.headings(lines)
    asides = outline.asides(lines)
    titles: dict[int, str] = {}  # By level.
    prose: list[str] = []
    position = 0
    for note in notes:
        between = [at for at in range(position, note.span[0]) if at not in asides]
        first_prose = next((at for at in between if lines[at].strip()), 0)
        for at in between:
            line = _COMMENT.sub("", lines[at]).strip()
            if at in headings:
                level = headings[at][0]
                titles = {outer: title for outer, title in titles.items() if outer < level}
                # A sentence that ends in a colon leads into the headings beneath it too.
                if titles and "".join(prose).endswith(":"):
                    titles[max(titles)] += f": {prose[-1]}"
                titles[level] = line.strip("# ")
                prose = []
            elif line.strip("-=*_ "):
                # A new lead ends the one before. Other prose may only interrupt its list.
                if position and at == first_prose and line.rstrip("*_").endswith(":"):
                    prose = []
                prose.append(line)
        parts = unique([*titles.values(), " ".join(prose)])
        yield "".join(f"{part.rstrip(':')}: " for part in parts)
        position = note.span[1]


def _followed(bullet: str, path: str) -> str:
    """Return the file that an entry of Claude Code's index points to, if it is one."""
    pointer = _POINTER.match(bullet)
    if not pointer or os.path.basename(path) != layout.NOTES.name:
        return ""
    body = _FRONT_MATTER.sub("", _read(os.path.join(os.path.dirname(path), pointer[2])))
    return f"{pointer[1]}: {one_line(body)}" if body.strip() else ""
