"""Reading an export back. It merges, as `sync` does."""

from __future__ import annotations

import os
from collections.abc import Iterator

from cuecard.base import files, jsontext
from cuecard.base.digest import safe_name
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, first_str, strings
from cuecard.base.record import Record
from cuecard.base.redact import redact_stored
from cuecard.base.version import FORMAT
from cuecard.chats import chat_files, erased_marks, tombstones, turn_marks
from cuecard.chats.chat_files import ChatHeader
from cuecard.chats.tombstones import Tombstone, Tombstones
from cuecard.config import identity
from cuecard.config.projects import Project, Registry
from cuecard.hosts import rows
from cuecard.learn import backlog
from cuecard.learn.ledger import upkeep
from cuecard.model.changes import Change
from cuecard.model.turns import Turn
from cuecard.notes import history, markdown, notebook, scoping, summary
from cuecard.notes.drafts import Draft
from cuecard.notes.stage1 import Extraction
from cuecard.pitfalls import verdicts
from cuecard.store import layout, locks, root
from cuecard.userdata import export
from cuecard.userdata.sync import lineage, note_merge
from cuecard.userdata.sync.note_merge import Notes

_KINDS = {export.KIND, "projects", "tombstone", "marks", "history", "file", "chat", "turn", "end"}


class _Contents(Record):
    """All of an export but its chats, which may be too large to hold."""

    registry: Registry | None = None
    notes: Notes | None = None  # With their versions. Earlier releases wrote none.
    stones: list[Tombstone] = []
    marks: list[str] = []
    changes: list[Change] = []
    texts: dict[str, str] = {}  # By the file's name in the store.


def _lines(path: str) -> Iterator[Json]:
    with rows.open_rows(path) as file:
        for _, line in rows.lines(file):
            if line.strip():
                yield rows.parse(line)


def is_export(path: str) -> bool:
    return next(_lines(path), {}).get("kind") == export.KIND


def restore(path: str) -> tuple[int, int]:
    """Merge an export into the store. Return the numbers of new notes and turns."""
    version = next(_lines(path)).get("v")
    if version not in (FORMAT, str(FORMAT)):
        raise CuecardError(f"{path} has export format {version}: update Cuecard")
    contents = _contents(path)
    root.prepare()
    identity.add_former(contents.registry or Registry())
    tombstones.merge(contents.stones)
    with locks.lane("capture"):
        turn_marks.fill_once()
        turn_marks.merge(contents.marks)
        turns = _restore_turns(path)
        erased_marks.fill()  # An earlier release exported no marks.
    backlog.recount_later()
    if not contents.notes:
        return _restore_notes(contents), turns
    return _merge_notes(contents, contents.notes), turns


def _merge_notes(contents: _Contents, theirs: Notes) -> int:
    """New notes come from the file, which has them as typed. The rest merge by their versions."""
    note_merge.take_erasures(theirs)
    with locks.lane("notes"):
        lineage.save(lineage.observe(Draft().live, theirs.versions))
    known = set(lineage.read().versions)
    has_file = layout.NOTES.name in contents.texts
    added = _restore_notes(contents)
    if has_file:
        # A typed note's id and scope are worked out on reading, and may come out otherwise here.
        here = {note.id: lineage.digest(note) for note in notebook.load()}
        for name in theirs.live.keys() - known:
            if here.get(name) != theirs.versions[name].digest:
                del theirs.versions[name]
    gone = Tombstones()
    changes = note_merge.merge(theirs, lambda scope: not gone.since("project", scope), "import")
    return added + sum(change.op == "add" for change in changes)


def _contents(path: str) -> _Contents:
    found = _Contents()
    kinds = set()
    for line in _lines(path):
        kind = first_str(line, "kind")
        kinds.add(kind)
        if kind == "projects":
            found.registry = Registry.from_json(line)
        elif kind == "end" and "notes" in line:
            found.notes = Notes.from_json(as_dict(line["notes"]))
            found.notes.check()
        elif kind == "tombstone":
            found.stones.append(Tombstone.from_json(as_dict(line.get("record"))))
        elif kind == "marks":
            found.marks += strings(line.get("lines"))
        elif kind == "history":
            found.changes.append(Change.from_json(as_dict(redact_stored(line.get("record")))))
        elif kind == "file":
            name = first_str(line, "name")
            found.texts[name] = export.redacted(name, first_str(line, "text"))
    if "end" not in kinds or kinds - _KINDS:
        raise CuecardError(f"{path} is cut short or damaged, so nothing was imported: export again")
    return found


def _chats(path: str) -> Iterator[tuple[ChatHeader, list[Turn]]]:
    header = None
    turns: list[Turn] = []
    for line in _lines(path):
        if line["kind"] == "turn":
            turns.append(Turn.from_json(line))
            continue
        if header:
            yield header, turns
        header = ChatHeader.from_json(line) if line["kind"] == "chat" else None
        turns = []


def _restore_turns(path: str) -> int:
    gone = Tombstones()
    return sum(add_turns(header, turns, gone) for header, turns in _chats(path))


def add_turns(header: ChatHeader, turns: list[Turn], gone: Tombstones) -> int:
    """Store those of another store's turns that are new. Call it under the capture lock."""
    project = Project(tag=header.project, workspace=header.cwd)
    chat = chat_files.of_session(project, header.host, header.session)
    known = chat.raw_lines_by_id()
    new = [
        export.portable(turn)
        for turn in turns
        if turn.id not in known and gone.allow(chat.tag, chat.session, turn)
    ]
    if new:
        chat.append(new, durable=False)
    for turn in new:
        turn_marks.claim(chat, turn)
    return len(new)


def _restore_notes(contents: _Contents) -> int:
    theirs = contents.texts.pop(layout.NOTES.name, "")
    gone = Tombstones()
    versions = lineage.read().versions
    erased = {name for name, version in versions.items() if version.erasures}

    def edit(draft: Draft) -> int:
        lines = markdown.lines_of(theirs.rstrip("\n"))
        found = markdown.parse(lines)
        scoping.assign(found)
        known = {*draft.live, *(r.note.id for r in history.gone(history.read(), draft.notes))}
        known.update(versions)
        wanted = [
            note for note in found if note.id not in known and not gone.since("project", note.scope)
        ]
        if theirs and wanted == found and not os.path.exists(layout.NOTES.path()):
            files.write(layout.NOTES.path(), theirs)  # Whole, with its headings and prose.
            return len(found)
        for note in wanted:
            if not note.is_ours:
                note.lines = markdown.typed_lines(lines, note)
            draft.add(note, Change(op="add"))
        return len(wanted)

    def the_rest() -> None:
        summary.merge(contents.texts.pop(layout.SUMMARY.name, ""))
        for name in list(contents.texts):
            if name.startswith(layout.LEDGER.name + "/"):
                upkeep.merge(contents.texts.pop(name), erased)
            elif name.startswith(layout.VERDICTS.name + "/"):
                verdicts.merge(contents.texts.pop(name))
        _restore_files(contents.texts, gone)
        history.merge([one for one in contents.changes if erased.isdisjoint(_ids_in(one))])

    return notebook.change("import", edit, then=the_rest)


def _ids_in(change: Change) -> list[str]:
    """Return the notes whose words it holds."""
    return [note.id for note in (change.new, change.old) if note and note.text]


def _restore_files(texts: dict[str, str], gone: Tombstones) -> None:
    forgotten = set()
    for name, text in texts.items():
        extraction = Extraction.from_json(jsontext.object_in(text))
        if gone.since("chat", extraction.session_id):
            forgotten.update([name, extraction.link])
    areas = {area.name: area for area in export.FILE_AREAS}
    for name, text in texts.items():
        top, *parts = name.split("/")
        if name in forgotten or top not in areas or not parts:
            continue
        # The name comes from outside, and must not lead out of the store.
        stem, suffix = os.path.splitext(parts.pop())
        target = areas[top].path(
            *map(safe_name, parts), f"{safe_name(stem)}.{safe_name(suffix[1:])}"
        )
        if not os.path.exists(target):
            files.write(target, text)
