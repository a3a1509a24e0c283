"""The format of MEMORY.md: lenient to read, and edited only where a note changes."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cuecard.core import jsontext
from cuecard.core.digest import sha
from cuecard.core.jsontext import as_str, strings
from cuecard.core.project import GLOBAL
from cuecard.core.text import one_line

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

ALWAYS = "always"
BY_HAND = "hand"
TEMPLATE = """\
# Memory registry

One note per bullet. Add, change or delete any; `**[always]**` makes one a standing rule.

## preferences

## projects

## procedures
"""

_OPEN, _CLOSE = "<!-- cuecard ", "-->"
_BULLET = re.compile(r"([ \t]*)(?:[-*+•]|\d{1,3}[.)])[ \t\xa0]+(?=\S)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_TOPIC = re.compile(r"\*\*\[([^\]]{1,200})\]\*\*:? *")
_SECTIONS = ("preferences", "projects", "procedures")
_NOT_NOTES = ("rollout_summary_files", "keywords")


@dataclass
class Note:
    id: str
    text: str
    scope: str = ""
    topic: str = ""
    source: str = BY_HAND
    date: str = ""
    cues: list[str] = field(default_factory=list)
    turns: list[str] = field(default_factory=list)
    session: str = ""
    # Where it stands in the file, for notes that were read from one.
    span: tuple[int, int] = (0, 0)
    section: str = ""
    context: str = ""
    is_ours: bool = True

    @property
    def always(self) -> bool:
        return self.topic.lower() == ALWAYS

    def facts(self) -> Json:
        keys = ("id", "scope", "source", "date", "session", "turns", "cues")
        return {key: value for key in keys if (value := getattr(self, key))}

    def record(self) -> Json:
        return {"text": self.text, "topic": self.topic, **self.facts()}


def from_record(record: Json) -> Note:
    keys = ("id", "text", "scope", "topic", "source", "date", "session")
    note = Note("", "", cues=strings(record.get("cues")), turns=strings(record.get("turns")))
    vars(note).update({key: as_str(record.get(key)) for key in keys})
    return note


def comment(facts: Json) -> str:
    encoded = jsontext.dumps(facts).replace("<", "\\u003c").replace(">", "\\u003e")
    return f"{_OPEN}{encoded} {_CLOSE}"


def split_comment(line: str) -> tuple[str, Json]:
    """Take our comment out of a line. Text typed after it stays."""
    before, found, rest = line.rpartition(_OPEN)
    inside, closed, after = rest.partition(_CLOSE)
    if not (found and closed) or before.endswith("\\"):
        return line, {}
    # A damaged comment still shows whose note this is, so that it does not turn global.
    facts = jsontext.object_in(inside) or dict(re.findall(r'"(id|scope)": ?"([^"]+)"', inside))
    return before.rstrip() + after.rstrip(), facts


def escape(text: str) -> str:
    """Keep text from being read as HTML, or as one of our comments."""
    return re.sub(r"<(?=[A-Za-z/!?])", r"\\<", one_line(text))


def unescape(text: str) -> str:
    return re.sub(r"\\<(?=[A-Za-z/!?])", "<", text) if "\\<" in text else text


def render(note: Note) -> str:
    topic = re.sub(r"[\[\]<>*]", "", one_line(note.topic))[:80].strip() or "note"
    return f"- **[{topic}]** {escape(note.text)} {comment(note.facts())}"


def parse(lines: list[str]) -> list[Note]:
    """Read the notes. Those that do not state their scope are left with none."""
    notes: list[Note] = []
    ids: set[str] = set()
    section = context = scope = heading = ""
    position = 0
    while position < len(lines):
        line, end = lines[position], position + 1
        if _BULLET.match(line) and line.strip("-*_ \t"):
            end = _end_of_bullet(lines, position)
            if heading not in _NOT_NOTES and (note := _note(lines[position:end], ids)):
                note.span, note.section, note.context = (position, end), section, context
                note.scope = note.scope or scope
                notes.append(note)
        elif found := _HEADING.match(line):
            title, facts = split_comment(found[2])
            heading, level = title.strip(" #:").lower(), len(found[1])
            if level == 1 or heading in _SECTIONS or (level == 2 and section != "group"):
                section = "group" if heading.startswith("task group") else heading
                context = ""
            elif section != "group":
                context = title
            scope = as_str(facts.get("scope"), scope if level > 3 else "")
        elif line.startswith("applies_to:"):
            context = line
        else:
            end = _end_of_aside(lines, position)
        position = end
    return notes


def _end_of_bullet(lines: list[str], start: int) -> int:
    def depth(line: str) -> int:
        return len(line[: len(line) - len(line.lstrip())].expandtabs(4))

    end, own = start + 1, depth(lines[start])
    for position in range(start + 1, len(lines)):
        line = lines[position]
        if not line.strip():
            continue
        if depth(line) < own + 2:
            opens_another = _BULLET.match(line) or line.lstrip().startswith(
                ("#", "<!--", "```", "---")
            )
            if opens_another or position > end or lines[end - 1].endswith(_CLOSE):
                break
        end = position + 1
    return end


def _end_of_aside(lines: list[str], start: int) -> int:
    """Skip a comment or a code fence. One that is never closed hides nothing."""
    line = lines[start].strip()
    closer = "```" if line.startswith("```") else _CLOSE if line.startswith("<!--") else ""
    for position in range(start + 1, len(lines)) if closer and closer not in line[3:] else ():
        if _OPEN in lines[position] and not lines[position].lstrip().startswith("<!--"):
            break
        if closer in lines[position]:
            return position + 1
    return start + 1


def _note(lines: list[str], ids: set[str]) -> Note | None:
    parts = [split_comment(line) for line in lines]
    text = unescape(one_line(_BULLET.sub("", " ".join(t for t, _ in parts), count=1)))
    topic = _TOPIC.match(text)
    own_id = "n" + sha(text, 8)
    facts = next((facts for kept, facts in parts if facts and kept.strip()), {})
    # A comment on a line of its own may have outlived its bullet, so it must name this one.
    added = next((f for kept, f in parts if not kept.strip() and f.get("id") == own_id), {})
    note = from_record(facts or added)
    note.text, note.topic = (text[topic.end() :], topic[1]) if topic else (text, "")
    note.is_ours, note.source = bool(facts), note.source or BY_HAND
    note.id = note.id if note.id.isalnum() else own_id
    while note.id in ids:
        note.id = "n" + sha(note.id + text, 8)
    ids.add(note.id)
    return note if note.text else None


def with_cues(lines: list[str], note: Note) -> list[str]:
    """Return a note's lines with its cues stored. Lines we did not write stay as they are."""
    own = lines[note.span[0] : note.span[1]]
    if note.is_ours:
        first, *rest = (split_comment(line)[0] for line in own)
        return [f"{first} {comment(note.facts())}", *rest]
    kept = [line for line in own if not line.strip().startswith(_OPEN)]
    indent = own[0][: len(own[0]) - len(own[0].lstrip())]
    return [*kept, f"{indent}  {comment({'id': note.id, 'cues': note.cues})}"]


def insert(lines: list[str], scope: str, name: str, new: list[str]) -> None:
    """Add lines to the end of a scope's part of the file, making that part if need be."""
    headings = [(i, found) for i, line in enumerate(lines) if (found := _HEADING.match(line))]
    own = [i for i, found in headings if split_comment(found[2])[1].get("scope") == scope]
    title = "preferences" if scope == GLOBAL else "projects"
    section = [i for i, found in headings if found[2].strip().lower() == title]
    if not own and scope != GLOBAL:
        new = [f"### {escape(name)} {comment({'scope': scope})}", "", *new]
    if not own and not section:
        lines += ["", f"## {title}", "", *new]
        return
    start, deepest = (own or section)[0], 6 if own or scope == GLOBAL else 2
    end = next((i for i, f in headings if i > start and len(f[1]) <= deepest), len(lines))
    while not lines[end - 1].strip():
        end -= 1
    gap = new[0].startswith("#") or not (_BULLET.match(lines[end - 1]) or lines[end - 1][0] == " ")
    lines[end:end] = [""] * gap + new


def without_empty_projects(lines: list[str]) -> list[str]:
    """Drop our heading of a project that has nothing left under it."""
    kept: list[str] = []
    for line in [*lines, "# "]:
        if line.startswith(("# ", "## ", "### ")):
            last = next((i for i in reversed(range(len(kept))) if kept[i].strip()), 0)
            if kept and kept[last].startswith("### ") and split_comment(kept[last])[1]:
                del kept[last:]
        kept.append(line)
    return kept[:-1]
