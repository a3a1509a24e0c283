"""The shape of a Markdown file: its headings and bullets, and the parts that hold neither."""

from __future__ import annotations

import re

SECTIONS = ("preferences", "projects", "procedures")
OUR_COMMENT = "<!-- cuecard "
BULLET = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])[ \t\xa0]+(?=\S)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_ASIDE_STARTS = ("---", "```", "~~~", "<!--")
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def asides(lines: list[str]) -> set[int]:
    """Return the numbers of the lines in front matter, code fences and comments."""
    found: set[int] = set()
    for position, line in enumerate(lines):
        if line.lstrip().startswith(_ASIDE_STARTS) and position not in found:
            found.update(range(position, _end_of_aside(lines, position)))
    return found


def _end_of_aside(lines: list[str], start: int) -> int:
    """One that is never closed hides nothing."""
    line = lines[start].strip()
    if start == 0 and line == "---" and ":" in "".join(lines[1:2]):
        closer = re.compile(r"(?:---|\.\.\.)\s*$")
    elif fence := _FENCE.match(line):
        closer = re.compile(rf"\s*{fence[1]}{fence[1][0]}*\s*$")
    elif line.startswith("<!--") and "-->" not in line:
        closer = re.compile(".*-->")
    else:
        return start
    for position in range(start + 1, len(lines)):
        if OUR_COMMENT in lines[position] and not lines[position].lstrip().startswith("<!--"):
            break
        if closer.match(lines[position]):
            return position + 1
    return start


def headings(lines: list[str]) -> dict[int, tuple[int, str]]:
    """Return each one's level and text, by its line."""
    skipped = asides(lines)
    found = ((at, heading_in(line)) for at, line in enumerate(lines) if "#" in line[:4])
    return {at: heading for at, heading in found if heading and at not in skipped}


def heading_in(line: str) -> tuple[int, str] | None:
    match = _HEADING.match(line)
    return (len(match[1]), match[2]) if match else None


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def end_of_bullet(lines: list[str], start: int) -> int:
    end = start + 1
    inner_depth = len(indent(lines[start]).expandtabs(4)) + 2
    for position in range(start + 1, len(lines)):
        line = lines[position]
        if not line.strip():
            continue
        if len(indent(line).expandtabs(4)) < inner_depth:
            # A line that is not indented still belongs, if it runs straight on.
            starts = ("#", "<!--", "```", "~~~", "---", *_CONFLICT_MARKS)
            opens_another = BULLET.match(line) or line.lstrip().startswith(starts)
            if opens_another or position > end or lines[end - 1].endswith("-->"):
                break
        end = position + 1
    return end
