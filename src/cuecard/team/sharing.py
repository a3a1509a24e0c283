"""Working out what `share` changes. Lines that others wrote or edited stay as they are."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB, TEAM_BYTES, TEAM_LINES
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.base.text import gist
from cuecard.chats import tombstones
from cuecard.config.projects import Project
from cuecard.model.agents_marks import SHARED_END, SHARED_HEADING, SHARED_START
from cuecard.model.notes import Note
from cuecard.notes import form, history, markdown, notebook, outline
from cuecard.notes.index import trigger_writing
from cuecard.pitfalls import pitfall_keeping, pitfall_lines
from cuecard.team import reading
from cuecard.team.reading import NOTES, PITFALLS, RULES, Line

_NEW_FILE = [
    f"# {reading.TITLE}",
    "",
    "<!-- Cuecard gives each bullet to agents in this repository. Edit it like any code. -->",
    "",
]


class Entry(Record):
    """Something of the user's, as it would be written."""

    id: str
    heading: str
    text: str
    details: str = ""  # Its paths and guards, which only Cuecard can use.

    def words(self, *, is_plain: bool) -> str:
        return markdown.escape(self.text + ("" if is_plain else self.details))


class Own(Record):
    """What this store knows of the lines in a file."""

    entries: dict[str, Entry]
    past_ids: set[str]  # Hashed, as tombstones are.
    past_gists: set[str]

    def had(self, name: str) -> bool:
        return tombstones.id_of(name) in self.past_ids


class Edit(Record):
    path: str
    newline: str
    before: list[str]
    after: list[str]
    left: list[str] = []  # Edited lines whose note is gone: only a person can judge those.


def _entry(note: Note) -> Entry:
    note = form.masked(note)
    named = ", ".join(f"`{cue}`" for cue in trigger_writing.path_cues(note))
    details = f" (paths: {named})" if named else ""
    if note.is_rule:
        details = markdown.with_guards(note.replace(text=details))
    heading = RULES if note.is_rule else NOTES
    return Entry(id=note.id, heading=heading, text=note.text, details=details)


def own(project: Project) -> Own:
    scopes = project.scopes
    notes = [note for note in notebook.load() if note.scope in scopes]
    entries = [_entry(note) for note in notes if note.standing != "unconfirmed"]
    for pitfall in pitfall_keeping.catch_up(project):
        if pitfall.safe_ways:
            text = redact(pitfall_lines.unlabelled(pitfall.safe_ways[0]))
            entries.append(Entry(id=pitfall.id, heading=PITFALLS, text=text))
    past = [change.old for change in history.read() if change.old and change.old.scope in scopes]
    marked = {stone.id for stone in tombstones.read() if stone.kind == "pitfall"}
    return Own(
        entries={entry.id: entry for entry in entries},
        past_ids=marked | {tombstones.id_of(note.id) for note in past},
        past_gists={gist(note.text) for note in past} - {gist(one.text) for one in entries},
    )


def _opened(path: str) -> Edit:
    try:
        text = files.read_bytes(path).decode("utf-8")
    except UnicodeDecodeError:
        raise CuecardError(f"{path} is not UTF-8: save it as that, and run this again") from None
    newline = "\r\n" if "\r\n" in text else "\n"
    rows = text.split(newline)
    if reading.has_conflict(rows):
        raise CuecardError(f"{path} has a merge conflict: settle it, and run this again")
    return Edit(path=path, newline=newline, before=rows, after=rows)


def _row(entry: Entry, *, is_plain: bool) -> str:
    words = entry.words(is_plain=is_plain)
    return f"- {words} <!-- from {entry.id} {reading.seal(words)} -->"


def _renewed(edit: Edit, rows: list[str], mine: Own, *, is_plain: bool) -> list[str]:
    """Reword or drop the lines that came from this store."""
    rows = list(rows)
    for line in reversed(reading.parse(rows)):
        start, end = line.span
        entry = mine.entries.get(line.origin)
        if is_plain and entry and entry.heading != RULES:
            entry = None
        if line.is_edited:
            if not entry and mine.had(line.origin):
                edit.left.append(line.text)
        elif entry and (is_plain or line.is_rule == (entry.heading == RULES)):
            rows[start:end] = [_row(entry, is_plain=is_plain)]
        elif entry or mine.had(line.origin) or (is_plain and _is_unmarked_and_gone(line, mine)):
            del rows[start:end]
    return rows


def _is_unmarked_and_gone(line: Line, mine: Own) -> bool:
    """Earlier releases wrote no ids into AGENTS.md."""
    return not line.origin and line.gist in mine.past_gists


def _lacking(rows: list[str], chosen: list[Entry]) -> list[Entry]:
    lines = reading.parse(rows)
    origins = {line.origin for line in lines}
    said = {gist(markdown.with_guards(line)) for line in lines}
    new = [entry for entry in chosen if entry.id not in origins]
    return [entry for entry in new if gist(entry.text + entry.details) not in said]


def _add(rows: list[str], entry: Entry) -> None:
    """Put it last in its section, ahead of any heading that would qualify it."""
    if rows[-1]:
        rows.append("")
    headings = outline.headings(rows)
    starts = [at for at, (_, title) in headings.items() if gist(title) == gist(entry.heading)]
    row = _row(entry, is_plain=False)
    if not starts:
        rows += [f"## {entry.heading}", "", row, ""]
        return
    end = next((at for at in headings if at > starts[0]), len(rows))
    while not rows[end - 1].strip():
        end -= 1
    rows[end:end] = ["", row] if end == starts[0] + 1 else [row]


def for_team_file(root: str, mine: Own, chosen: list[Entry]) -> Edit:
    edit = _opened(reading.checked_path(root))
    rows = _renewed(edit, edit.before, mine, is_plain=False)
    for entry in _lacking(rows, chosen):
        rows = rows if any(rows) else list(_NEW_FILE)
        _add(rows, entry)
    is_too_large = len(edit.newline.join(rows).encode()) > TEAM_BYTES or len(rows) > TEAM_LINES
    if is_too_large:
        limit = f"{TEAM_BYTES // 1024} KB or {TEAM_LINES:,} lines"
        raise CuecardError(f"{edit.path} would have more than {limit}: share fewer, by their ids")
    return edit.replace(after=rows)


def for_agents_file(root: str, mine: Own, chosen: list[Entry]) -> Edit:
    """Change our section of AGENTS.md, and leave every other byte as it is."""
    path = os.path.join(root, "AGENTS.md")
    if files.size(path) > MB:
        raise CuecardError(f"{path} is larger than 1 MB")
    edit = _opened(path)
    text = edit.newline.join(edit.before)
    if SHARED_START not in text and SHARED_END not in text:
        gap = edit.newline * (2 - text.endswith("\n")) if text else ""
        text += gap + edit.newline.join([SHARED_START, SHARED_HEADING, "", SHARED_END, ""])
    if not 0 <= text.find(SHARED_START) < text.rfind(SHARED_END):
        raise CuecardError(f"{path} must have {SHARED_START} and then {SHARED_END}, or neither")
    head, _, rest = text.partition(SHARED_START)
    section, _, tail = rest.rpartition(SHARED_END)
    rows = _renewed(edit, section.split(edit.newline), mine, is_plain=True)
    plain = [entry.replace(details="") for entry in chosen]
    rows[-1:-1] = [_row(entry, is_plain=True) for entry in _lacking(rows, plain)]
    text = head + SHARED_START + edit.newline.join(rows) + SHARED_END + tail
    return edit.replace(after=text.split(edit.newline))


def has_agents_section(root: str) -> bool:
    path = os.path.join(root, "AGENTS.md")
    return 0 < files.size(path) <= MB and SHARED_START in files.read_text(path)


def save(edit: Edit) -> None:
    os.makedirs(os.path.dirname(edit.path), exist_ok=True)  # Unlike the store's, it is not private.
    facts = files.facts(edit.path)
    mode = facts.st_mode & 0o777 if facts else 0o644
    files.write(edit.path, edit.newline.join(edit.after), mode=mode)
