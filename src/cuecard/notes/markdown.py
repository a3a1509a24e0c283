"""The format of MEMORY.md: lenient to read, and edited only where a note changes."""

from __future__ import annotations

import functools
import re
import textwrap
from collections.abc import Iterator

from cuecard.base import jsontext
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, first_str
from cuecard.base.record import Record
from cuecard.base.text import one_line, unique
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import outline, skimming
from cuecard.notes.skimming import Entry, Skimmed

BY_HAND = "hand"
NO_TOPIC = "note"
TEMPLATE = """\
# Memory registry

One note per bullet. Add, change or delete any; `**[always]**` makes one a standing rule.

## preferences

## projects

## procedures
"""
_OPEN = outline.OUR_COMMENT
_CLOSE = "-->"
_OUR_BULLET = "- **["
_RESPACED = re.compile(r"<!--(?! cuecard \{)[^\S\n]*cuecard[^\S\n]*(?=\{)")
# Formatters escape its brackets, and people leave out its stars.
_TOPIC = re.compile(r"(?i)(\*\*|__|(?=\\?\[always\\?\](?!\()))\\?\[([^\]\\]{1,200})\\?\]\1:? *")
_MARKUP = re.compile(r"<(?=[A-Za-z/!?])")
_ESCAPED = re.compile(r"\\<(?=[A-Za-z/!?])")
_PATTERN = re.compile(r'`([^`]+)`|"([^"]+)"')
_GUARDS = re.compile(r'(?i) \((guards?|guard.paths?): ((?:(?:`[^`]+`|"[^"]+"),? ?)+)\)')
_NOT_NOTES = ("rollout_summary_files", "keywords")  # cursor-memory's lists under a task.
_INNER_INDENT = "  "


def lines_of(text: str) -> list[str]:
    """Split a file. An editor may have changed the spaces at the start of our comments."""
    return _RESPACED.sub(_OPEN, text).split("\n")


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


def _comment_of(note: Note) -> str:
    facts = note.to_json()
    for shown in ("text", "topic", "lines", "guards", "guard_paths"):
        facts.pop(shown, None)
    return comment(facts)


def escape(text: str) -> str:
    """Keep text from being read as HTML, or as one of our comments."""
    return _MARKUP.sub(r"\\<", one_line(text))


def unescape(text: str) -> str:
    return _ESCAPED.sub("<", text)


def render(note: Note) -> str:
    label = re.sub(r"[\[\]<>*]", "", one_line(note.label))[:80].strip()
    return f"- **[{label or NO_TOPIC}]** {escape(with_guards(note))} {_comment_of(note)}"


def with_guards(note: Note) -> str:
    """Guards are part of the line, where people can edit them."""
    text = note.text
    for name, patterns in (("guard", note.guards), ("guard-path", note.guard_paths)):
        if patterns:
            text += f" ({name}: {', '.join(f'`{pattern}`' for pattern in patterns)})"
    return text


def without_guards(text: str) -> str:
    return _GUARDS.sub("", text)


def worded(note: Note, text: str) -> Note:
    """Give a note these words as reading the file would: guards in them join those that it has."""
    typed = Note(text=text)
    take_guards(typed)
    return note.replace(
        text=typed.text,
        guards=unique(note.guards + typed.guards),
        guard_paths=unique(note.guard_paths + typed.guard_paths),
    )


def take_guards(note: Note) -> None:
    found = _GUARDS.findall(note.text)
    for name, listed in found:
        patterns = note.guard_paths if name.lower().endswith(("path", "paths")) else note.guards
        patterns += [first or second for first, second in _PATTERN.findall(listed)]
    if found:
        note.text = without_guards(note.text)


class Place(Record):
    """What the headings above a line say about it."""

    heading: str = ""
    section: str = ""
    context: str = ""  # May name a project.
    scope: str = ""
    outer_scope: str = ""

    def holding(self, note: Note, span: tuple[int, int]) -> Note:
        note.span = span
        note.section = self.section
        note.context = self.context
        note.outer_scope = self.outer_scope
        note.scope = note.scope or self.scope
        return note

    def after(self, line: str) -> Place:
        """Return the place below a line that is no bullet."""
        if heading := outline.heading_in(line):
            below = self.replace()
            below.enter(*heading)
            return below
        return self.replace(context=line) if line.startswith("applies_to:") else self

    def enter(self, level: int, line: str) -> None:
        title, facts = split_comment(line)
        self.heading = title.strip(" #:").lower()
        # In cursor-memory's "task group" layout, second-level headings are the group's tasks.
        is_in_group = self.section == "group"
        if level == 1 or self.heading in outline.SECTIONS or (level == 2 and not is_in_group):
            self.section = "group" if self.heading.startswith("task group") else self.heading
            self.context = ""
        elif not is_in_group:
            self.context = title
        # `### Deploy`, after a project's notes, reads as one of its topics and not as a project.
        is_topic = self.section == "projects" and (title[:1].isupper() or " " in title.strip())
        self.outer_scope = (self.scope or self.outer_scope) if level == 3 and is_topic else ""
        if level <= 3:
            self.scope = ""
        self.scope = first_str(facts, "scope") or self.scope


def parse(lines: list[str]) -> list[Note]:
    """Read the notes. Those that do not state their scope are left with none."""
    return list(map(whole, _entries(lines, skims=False)))


def skim(lines: list[str]) -> list[Entry]:
    """Find the notes that `parse` does, but leave the plain ones for `whole` to read."""
    return _entries(lines, skims=True)


def whole(entry: Entry) -> Note:
    if isinstance(entry, Note):
        return entry
    shared, _ = _read_bullet((entry.line,))
    return entry.place.holding(shared.replace(), entry.span)


def _entries(lines: list[str], *, skims: bool) -> list[Entry]:
    entries: list[Entry] = []
    ids: set[str] = set()
    for start, end, place in _bullets(lines):
        seen = skims and end == start + 1 and skimming.glance(lines[start])
        if seen and (plain := Skimmed(lines[start], seen, start, place)).id not in ids:
            ids.add(plain.id)
            entries.append(plain)
        elif note := _note(lines[start:end], ids):
            entries.append(place.holding(note, (start, end)))
    return entries


def _bullets(lines: list[str]) -> Iterator[tuple[int, int, Place]]:
    """Yield the start, the end and the place of each bullet that may be a note."""
    place = Place()
    asides = outline.asides(lines)
    end = 0
    for position, (line, following) in enumerate(zip(lines, [*lines[1:], ""])):
        if position < end or position in asides:
            continue
        if line.startswith(_OUR_BULLET) and following.startswith(_OUR_BULLET):
            end = position + 1  # By far the commonest case.
        elif outline.BULLET.match(line) and line.strip("-*_ \t"):
            end = _end_of_note(lines, position, asides)
        else:
            place = place.after(line)
            continue
        if place.heading not in _NOT_NOTES:
            yield position, end, place


def _end_of_note(lines: list[str], start: int, asides: set[int]) -> int:
    """A nested list is part of its bullet, unless it holds notes of its own."""
    end = outline.end_of_bullet(lines, start)
    nested = {
        at: outline.BULLET.match(lines[at]) for at in range(start + 1, end) if at not in asides
    }
    bullets = {at: lines[at][found.end() :] for at, found in nested.items() if found}
    has_notes = any(_TOPIC.match(text) or _OPEN in text for text in bullets.values())
    return min(bullets) if has_notes else end


def _note(lines: list[str], ids: set[str]) -> Note | None:
    shared, text = _read_bullet(tuple(lines))
    note = shared.replace()
    while note.id in ids:
        note.id = "n" + sha(note.id + text, 8)
    ids.add(note.id)
    return note if note.text else None


@functools.lru_cache(skimming.MOST_KEPT_BULLETS)
def _read_bullet(lines: tuple[str, ...]) -> tuple[Note, str]:
    """Return what a bullet says by itself, and its whole text.

    These notes are kept: give out copies, and never change a note's list in place.
    """
    parts = [split_comment(line) for line in lines]
    typed = " ".join(shown for shown, _ in parts)
    text = unescape(one_line(outline.BULLET.sub("", typed, count=1)))
    own_id = "n" + sha(text, 8)
    facts = next((facts for shown, facts in parts if facts and shown.strip()), {})
    # A comment on a line of its own may have outlived its bullet, so it must name this one.
    added = next((facts for _, facts in parts if facts.get("id") == own_id), {})
    note = Note.from_json(facts or added)
    note.text = text
    note.set_label("")
    if topic := _TOPIC.match(text):
        note.text = text[topic.end() :]
        note.set_label(topic[2])
    take_guards(note)
    note.is_ours = bool(facts)
    note.source = note.source or BY_HAND
    if not note.id.isalnum():
        note.id = own_id
    return note, text


def typed_lines(lines: list[str], note: Entry) -> list[str]:
    return lines[note.span[0] : note.span[1]]


def with_cues(lines: list[str], note: Note) -> list[str]:
    """Return a note's lines with its cues stored. Lines we did not write stay as they are."""
    own = typed_lines(lines, note)
    if note.is_ours:
        first, *rest = (split_comment(line)[0] for line in own)
        return [f"{first} {_comment_of(note)}", *rest]
    kept = [line for line in own if not line.strip().startswith(_OPEN)]
    facts = {key: value for line in own for key, value in split_comment(line)[1].items()}
    facts |= {"id": note.id, "cues": note.cues}
    return [*kept, f"{outline.indent(own[0])}  {comment(facts)}"]


def restated(lines: list[str], old: Note, note: Note) -> list[str]:
    """Return the lines for a note in an old one's place. With the same words, its layout stays."""
    first, *rest = typed_lines(lines, old)
    indent = outline.indent(first)
    rest = _bare(rest)
    if note.text != old.text or not rest:
        return [indent + render(note)]
    # After our comment, a line that is not indented would no longer belong to the bullet.
    inner = indent + _INNER_INDENT
    rest = [inner + line.lstrip() if _is_outside(line, inner) else line for line in rest]
    return [indent + render(note.replace(text=_opening(first))), *rest]


def _is_outside(line: str, indent: str) -> bool:
    depth = len(outline.indent(line).expandtabs(4))
    return bool(line.strip()) and depth < len(indent.expandtabs(4))


def _opening(line: str) -> str:
    """Return the words on a bullet's first line."""
    words = unescape(outline.BULLET.sub("", split_comment(line)[0], count=1))
    topic = _TOPIC.match(words)
    return without_guards(words[topic.end() :] if topic else words)


def _bare(lines: list[str]) -> list[str]:
    """Take our comments and the guards out of a bullet's later lines."""
    shown = (split_comment(line)[0] for line in lines if not line.strip().startswith(_OPEN))
    return list(map(without_guards, shown))


def wording(lines: list[str], note: Note) -> str:
    """Return a note's text with the line breaks and sub-lists that it has in the file."""
    first, *rest = typed_lines(lines, note)
    later = textwrap.dedent("\n".join(_bare(rest)))
    return f"{_opening(first)}\n{unescape(later)}".strip() if later.strip() else note.text


def laid_out(note: Note, words: str, indent: str) -> list[str]:
    """Return the lines for a note whose text is these words, as `wording` gives them."""
    opening, *rest = words.split("\n")
    fenced = outline.asides(rest)  # There a backslash would show, and spoil the code.
    rest = [line if at in fenced else _MARKUP.sub(r"\\<", line) for at, line in enumerate(rest)]
    later = [(indent + _INNER_INDENT + line).rstrip() for line in rest]
    lines = [indent + render(note.replace(text=opening)), *later]
    # A code fence that is left open would hide the bullets between it and the next fence.
    read_back = [found.text for found in parse([*lines, "- next", "`" * 9, "~" * 9])]
    if read_back != [note.text, "next"]:
        raise CuecardError(
            "MEMORY.md would not read these lines as one note: close each code fence, "
            "and start no line of a sub-list with a **[topic]**"
        )
    return lines


def take_out(lines: list[str], note: Entry) -> None:
    """The notes nested under it move up, or the bullet above would take them for its own."""
    start, end = note.span
    nested = textwrap.dedent("\n".join(lines[end : outline.end_of_bullet(lines, start)]))
    lifted = textwrap.indent(nested, outline.indent(lines[start])).split("\n") if nested else []
    lines[start : end + len(lifted)] = lifted


def insert(lines: list[str], scope: str, name: str, new: list[str]) -> None:
    """Add lines to the end of a scope's part of the file, making that part if need be."""
    headings = outline.headings(lines)
    title = "preferences" if scope == GLOBAL else "projects"
    starts = [
        at for at, (_, text) in headings.items() if split_comment(text)[1].get("scope") == scope
    ]
    ending_level = 6  # Any heading ends the part.
    if not starts:
        starts = [at for at, (_, text) in headings.items() if text.strip().lower() == title]
        if scope != GLOBAL:
            new = [f"### {escape(name)} {comment({'scope': scope})}", "", *new]
            ending_level = 2
    if not starts:
        lines += ["", f"## {title}", "", *new]
        return
    later = (at for at, (level, _) in headings.items() if at > starts[0] and level <= ending_level)
    end = next(later, len(lines))
    while not lines[end - 1].strip():
        end -= 1
    is_after_list = outline.BULLET.match(lines[end - 1]) or lines[end - 1][0] == " "
    if new[0].startswith("#") or not is_after_list:
        new = ["", *new]
    lines[end:end] = new


def without_empty_projects(lines: list[str]) -> list[str]:
    """Drop our heading of a project that has nothing left under it."""
    headings = outline.headings(lines)
    starts = list(headings)
    dropped: set[int] = set()
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        level, text = headings[start]
        following_level, following = headings.get(end, (1, ""))
        # A topic's heading after it may count on it.
        is_last = following_level < level or bool(split_comment(following)[1])
        if split_comment(text)[1] and is_last and not "".join(lines[start + 1 : end]).strip():
            dropped.update(range(start, end))
    return [line for at, line in enumerate(lines) if at not in dropped]
