"""memory_summary.md: what every chat starts with. We add lines, and remove only our own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from cuecard.core import files, paths, project
from cuecard.core.digest import sha
from cuecard.core.jsontext import as_dict, as_str
from cuecard.core.project import GLOBAL
from cuecard.core.text import clip, fit, one_line
from cuecard.memory import registry, scoping, terms
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

# For each scope's learned lines, not counting their comments.
BUDGET_BYTES = 1200
_HEADING = "## Learned"
_INDEX_LINE = re.compile(r"(\s*[-*+] \*\*(preferences|projects|procedures)\*\*[ —–:-]*)(.*)")
_TOPICS = "Notes exist on: "


def path() -> str:
    return paths.store("memory_summary.md")


def _lines() -> list[str]:
    return files.read_text(path()).strip("\n").split("\n")


def update(records: list[Json], notes: list[Note]) -> None:
    """Follow a change to the notes: new preferences come in, removed notes go out."""
    before, live = _lines(), {note.id: note for note in notes}
    lines = [line for old in before if (line := _refreshed(old, live)) is not None]
    for record in records:
        old = as_dict(record.get("old"))
        if record["op"] in ("forget", "supersede") and old.get("lines"):
            lines = [_without_mention(line, old, notes) for line in lines]
    learned = [as_dict(r.get("new")).get("id", "") for r in records if r.get("kind")]
    preferred = {as_dict(r.get("new")).get("id") for r in records if r.get("kind") == "preference"}
    for scope in dict.fromkeys(live[known].scope for known in learned if known in live):
        own = [note for note in notes if note.scope == scope and not note.always]
        lines = _with_learned(lines, scope, own, [note for note in own if note.id in preferred])
    if lines != before:
        body = "\n".join(line for line in lines if line != "v1").strip("\n")
        files.write(path(), f"v1\n\n{body}\n")


def _line(text: str, facts: Json) -> str:
    shown = f"- {registry.escape(clip(text, 300))}"
    return f"{shown} {registry.comment({**facts, 'sum': sha(shown, 6)})}"


def _refreshed(line: str, live: dict[str, Note]) -> str | None:
    """Bring a line up to date with its note. One reworded by hand stays as it is."""
    text, facts = registry.split_comment(line)
    untouched = facts.get("sum") == sha(text, 6)
    if "id" in facts:
        note = live.get(as_str(facts["id"]))
        if note and untouched:
            return _line(note.text, {**facts, "scope": note.scope})
        return line if note else None
    if untouched:
        topics = {note.topic for note in live.values() if note.scope == facts.get("scope")}
        kept = [topic for topic in text.partition(_TOPICS)[2].split(", ") if topic in topics]
        return _line(_TOPICS + ", ".join(kept), facts) if kept else None
    return line


def _with_learned(lines: list[str], scope: str, notes: list[Note], new: list[Note]) -> list[str]:
    def is_ours(line: str) -> bool:
        text, facts = registry.split_comment(line)
        return facts.get("scope") == scope and facts.get("sum") == sha(text, 6)

    topics = dict.fromkeys(note.topic for note in reversed(notes) if note.source == "learned")
    fresh = [_line(_TOPICS + ", ".join(fit(list(topics), 240)), {"scope": scope})] if topics else []
    fresh += [_line(note.text, {"id": note.id, "scope": scope}) for note in reversed(new)]
    fresh += [line for line in lines if is_ours(line) and _TOPICS not in line]
    by_text = {registry.split_comment(line)[0]: line for line in fresh}
    others = [line for line in lines if not is_ours(line)]
    if _HEADING not in others:
        others += [*([] if any(others) else ["# Memory summary"]), "", _HEADING]
    at = others.index(_HEADING) + 1
    kept = [by_text[text] for text in fit(list(by_text), BUDGET_BYTES)]
    return [*others[:at], "", *kept, *others[at + (others[at : at + 1] == [""]) :]]


def _phrases(text: str) -> list[str]:
    """Split at commas and semicolons, but not inside brackets."""
    return [p.strip() for p in re.findall(r"(?:\([^()]*\)|[^,;])+", text) if p.strip()]


def _without_mention(line: str, old: Json, notes: list[Note]) -> str:
    """Take a removed note's phrase out of cursor-memory's index lines."""
    if not (found := _INDEX_LINE.fullmatch(line)):
        return line
    own = terms.stems(f"{old.get('topic')} {old['text']}")
    others = [terms.stems(f"{note.topic} {note.text}") for note in notes if not note.is_ours]

    def stays(phrase: str) -> bool:
        words = terms.stems(phrase)
        shared = len(words & own)
        return 2 * shared < len(words) or any(len(words & other) >= shared for other in others)

    def within(group: re.Match[str]) -> str:
        return f"({', '.join(filter(stays, _phrases(group[1])))})"

    rest = re.sub(r"\(([^()]*)\)", within, found[3])
    kept = [phrase for phrase in _phrases(rest) if "(" in phrase or stays(phrase)]
    unchanged = kept == _phrases(found[3])
    return line if unchanged else found[1] + ("; " if ";" in rest else ", ").join(kept)


def drop_projects(names: list[str]) -> None:
    """Take what names these projects out of cursor-memory's index lines."""

    def without(line: str) -> str:
        found = _INDEX_LINE.fullmatch(line)
        if not found or found[2] == "preferences":
            return line
        kept = [p for p in _phrases(found[3]) if not _named(p, {name: name for name in names})]
        return line if kept == _phrases(found[3]) else found[1] + "; ".join(kept)

    if (lines := [without(line) for line in _lines()]) != _lines():
        files.write(path(), "\n".join(lines) + "\n")


def scoped_lines(notes: list[Note], names: dict[str, str]) -> list[tuple[str, str]]:
    """Return each line worth injecting, with the scope that may see it."""
    lines, live = [line for line in _lines() if line.strip()], {note.id: note for note in notes}
    if "v1" not in (line.strip() for line in lines[:3]):
        return []
    topics = {note.topic.lower(): note.scope for note in notes if not note.is_ours}
    found = []
    for line in filter(None, (_refreshed(line, live) for line in lines)):
        text, facts = registry.split_comment(line)
        index = _INDEX_LINE.fullmatch(text)
        if index and index[2] != "preferences":
            for phrase in _phrases(index[3]):
                unknown = (
                    project.name_scope(scoping.label(phrase)) if index[2] == "projects" else ""
                )
                scope = _named(phrase, names) or topics.get(phrase.lower()) or unknown or GLOBAL
                found.append((scope, f"- {index[2]}: {phrase}"))
        elif text.strip() != "v1" and not text.lstrip().startswith(("#", "<!--")):
            scope = as_str(facts.get("scope"), "" if index else _named(text, names), GLOBAL)
            found.append((scope, registry.unescape(one_line(text))))
    return found


def _named(text: str, names: dict[str, str]) -> str:
    words = (word.strip(".") for word in re.findall(r"[\w.-]+", text.lower()))
    return next((names[word] for word in words if word in names), "")


def merge(text: str) -> None:
    """Add the lines of another summary that this one lacks."""
    own = _lines() if any(_lines()) else []
    new = [line for line in text.strip("\n").split("\n") if line not in own]
    if any(new):
        files.write(path(), "\n".join(own + new) + "\n")
