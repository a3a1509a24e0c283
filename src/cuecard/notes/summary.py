"""memory_summary.md: what every chat starts with. We add lines, and remove only our own."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.record import SparseRecord
from cuecard.base.text import clip, fit, one_line, unique
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import cursor_memory, editors, markdown
from cuecard.notes.skimming import Entry
from cuecard.store import layout

_TOPICS_BYTES = 90
_LINE_CHARS = 300
_HEADING = "## Learned"
_TOPICS = "Notes exist on: "


class _Source(SparseRecord):
    """The comment on a line of ours."""

    id: str = ""  # The note that it repeats, unless it lists topics.
    scope: str = ""
    sum: str = ""  # Shows whether the line is still as we wrote it.


def _lines() -> list[str]:
    return markdown.lines_of(files.read_typed(layout.SUMMARY.path()).strip("\n"))


def _change(edit: Callable[[list[str]], list[str]]) -> None:
    path = layout.SUMMARY.path()
    for stamp in editors.tries(path):
        before = _lines()
        lines = edit(before)
        if lines == before or files.write(path, "\n".join(lines) + "\n", unless_changed=stamp):
            return


def _split(line: str) -> tuple[str, _Source]:
    text, facts = markdown.split_comment(line)
    return text, _Source.from_json(facts)


def _line(text: str, scope: str, note_id: str = "") -> str:
    shown = f"- {markdown.escape(clip(text, _LINE_CHARS))}"
    source = _Source(id=note_id, scope=scope, sum=sha(shown, 6))
    return f"{shown} {markdown.comment(source.to_json())}"


def update(changes: list[Change], notes: Sequence[Entry]) -> None:
    """Follow a change to the notes: new topics come in, removed notes go out."""
    _change(lambda before: _updated(before, changes, notes))


def _updated(before: list[str], changes: list[Change], notes: Sequence[Entry]) -> list[str]:
    live = {note.id: note for note in notes}
    lines = _refreshed(before, live)
    typed = _typed_by_hand(notes)
    scopes = []
    for change in changes:
        if change.op in ("forget", "supersede") and change.old and change.old.lines:
            lines = [cursor_memory.without_mention(line, change.old, typed) for line in lines]
        if change.kind and change.new and change.new.id in live:
            scopes.append(change.new.scope)
    for scope in unique(scopes):
        own = [note for note in notes if note.scope == scope and note.standing == "note"]
        lines = _with_topics(lines, scope, list(map(markdown.whole, own)))
    if lines == before:
        return before
    body = "\n".join(line for line in lines if line != "v1").strip("\n")
    return ["v1", "", body]


def _typed_by_hand(notes: Sequence[Entry]) -> list[Note]:
    return [markdown.whole(note) for note in notes if not note.is_ours]


def _refreshed(lines: list[str], live: dict[str, Entry]) -> list[str]:
    """Bring each line up to date with its note. One reworded by hand stays as it is."""
    kept = []
    for line in lines:
        text, source = _split(line)
        note = live.get(source.id)
        # A rule has its own place in the opening.
        if source.id and not (note and note.standing == "note"):
            continue
        if source.sum != sha(text, 6):
            kept.append(line)
        elif note:
            kept.append(_line(note.text, note.scope, note.id))
        elif topics := _remaining_topics(text, source.scope, live):
            kept.append(_line(_TOPICS + ", ".join(topics), source.scope))
    return kept


def _remaining_topics(text: str, scope: str, live: dict[str, Entry]) -> list[str]:
    topics = {note.topic for note in live.values() if note.scope == scope}
    return [topic for topic in text.partition(_TOPICS)[2].split(", ") if topic in topics]


def _with_topics(lines: list[str], scope: str, notes: list[Note]) -> list[str]:
    """Say what notes exist. They come with the prompts that need them, so none is repeated here."""

    def is_ours(line: str) -> bool:
        text, source = _split(line)
        return source.scope == scope and source.sum == sha(text, 6)

    topics = unique(note.topic for note in reversed(notes) if note.source == "learned")
    kept = [_line(_TOPICS + ", ".join(fit(topics, _TOPICS_BYTES)), scope)] if topics else []
    others = [line for line in lines if not is_ours(line)]
    if not any(others):
        others.append("# Memory summary")
    if _HEADING not in others:
        others += ["", _HEADING]
    at = others.index(_HEADING) + 1
    after = others[at:]
    if after[:1] == [""]:
        del after[0]
    return [*others[:at], "", *kept, *after]


def drop_projects(names: list[str]) -> None:
    _change(lambda lines: [cursor_memory.without_projects(line, names) for line in lines])


def scoped_lines(notes: Sequence[Entry], names: dict[str, str]) -> list[tuple[str, str]]:
    """Return each line worth injecting, with the scope that may see it."""
    lines = [line for line in _lines() if line.strip()]
    if "v1" not in map(str.strip, lines[:3]):
        return []
    topics = {note.label.lower(): note.scope for note in _typed_by_hand(notes)}
    found = []
    for line in _refreshed(lines, {note.id: note for note in notes}):
        text, source = _split(line)
        if cursor_memory.is_index_line(text):
            found += cursor_memory.scoped_phrases(text, names, topics)
        elif text.strip() != "v1" and not text.lstrip().startswith(("#", "<!--")):
            scope = source.scope or cursor_memory.scope_named(text, names) or GLOBAL
            found.append((scope, markdown.unescape(one_line(text))))
    return found


def merge(text: str) -> None:
    """Add the lines of another summary that this one lacks."""

    def merged(before: list[str]) -> list[str]:
        own = before if any(before) else []
        new = [line for line in markdown.lines_of(text.strip("\n")) if line not in own]
        return own + new if any(new) else before

    _change(merged)
