"""AGENTS.md and its like: writing rules into one, and taking notes out of one."""

from __future__ import annotations

import os
import re

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB
from cuecard.base.text import gist, one_line, unique
from cuecard.notes import markdown
from cuecard.store import layout

_START = "<!-- cuecard:start -->"
_END = "<!-- cuecard:end -->"
_LARGEST_BYTES = MB
_FRONT_MATTER = re.compile(r"(?s)\A---\n.*?\n---\n")
# An entry in the index of Claude Code's memory: `[Title](file.md) — what it is about`.
_POINTER = re.compile(r"\[([^\]]+)\]\(([\w.-]+\.md)\)")


def _read(path: str) -> str:
    if files.size(path) > _LARGEST_BYTES:
        raise CuecardError(f"{path} is larger than {_LARGEST_BYTES // MB} MB")
    return files.read_typed(path)


def share(path: str, rules: list[str]) -> list[str]:
    """Add rules to our section, and leave every other byte as it is. Return the new ones."""
    try:
        text = files.read_bytes(path).decode("utf-8")
    except UnicodeDecodeError:
        raise CuecardError(f"{path} is not UTF-8: save it as that, and run this again") from None
    newline = "\r\n" if "\r\n" in text else "\n"
    known = {gist(note.text) for note in markdown.parse(_read(path).split("\n"))}
    new = [rule for rule in unique(rules) if gist(rule) not in known]
    if not new:
        return []
    if _START not in text and _END not in text:
        gap = newline * (2 - text.endswith("\n")) if text else ""
        text += gap + newline.join([_START, "## Standing rules", "", _END, ""])
    if not 0 <= text.find(_START) < text.rfind(_END):
        raise CuecardError(f"{path} must have {_START} and then {_END}, or neither")
    before, _, after = text.rpartition(_END)
    bullets = "".join(f"- {markdown.escape(rule)}{newline}" for rule in new)
    facts = files.facts(path)
    files.write(
        path, before + bullets + _END + after, mode=facts.st_mode & 0o777 if facts else 0o644
    )
    return new


def texts_in(path: str) -> list[str]:
    """Return a file's bullets. One of Claude Code's memory files is a single text."""
    os.stat(path)  # A missing file is an error here.
    text = _read(path)
    body = _FRONT_MATTER.sub("", text)
    bullets = [note.text for note in markdown.parse(body.split("\n"))]
    if body != text and not bullets:
        return unique([one_line(body)])
    return unique(_followed(bullet, path) for bullet in bullets)


def _followed(bullet: str, path: str) -> str:
    pointer = _POINTER.match(bullet)
    if not pointer or os.path.basename(path) != layout.NOTES.name:
        return bullet
    body = _FRONT_MATTER.sub("", _read(os.path.join(os.path.dirname(path), pointer[2])))
    return f"{pointer[1]}: {one_line(body)}" if body.strip() else bullet
