"""Applying a better redaction, once, to all that is stored. It waits for locks, so no hook runs it.

Each file is replaced whole and the mark is set last, so a pass that is cut off is simply repeated.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, files, jsontext
from cuecard.base.digest import safe_name
from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact, redact_lines, redact_stored
from cuecard.chats import chat_files, turn_marks
from cuecard.config import projects
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import form, history, markdown, notebook, versions
from cuecard.notes.drafts import Draft
from cuecard.notes.index import note_index
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall import searching
from cuecard.recall.handoff import state_keeping
from cuecard.search import db
from cuecard.store import layout, locks, notices, redaction_mark
from cuecard.userdata import export

_REBUILT = (layout.INDEXES, layout.MISHAPS, layout.PITFALLS)
_NOT_AS_FILES = (layout.NOTES, layout.GIT, layout.CHATS, *_REBUILT)
_MOST_TRIES = 20
_IN_HISTORY = (
    "Cuecard now recognises more kinds of secret, and has removed some from your notes. Older "
    "versions in {} still hold them. Agents are never given those: delete that folder to drop them."
)


def remove_once() -> None:
    if not (redaction_mark.is_behind() and os.path.exists(layout.MARKER.path())):
        return
    with locks.lane("outbox", wait=600), locks.lane("capture", wait=600):
        if not redaction_mark.is_behind():
            return
        for path in chat_files.paths_of():
            _redact_chat(path)
        _redact_notes_and_files()
        _rebuild()
        redaction_mark.set_current()


def _redact_chat(path: str) -> None:
    if _rewrite(path, _json_lines):
        # A turn is known in a fork by its words, which have changed.
        chat = chat_files.at(path)
        for turn in chat.turns():
            turn_marks.claim(chat, turn)


def _redact_notes_and_files() -> None:
    versioned = [area for area in layout.AREAS if area.in_git]
    before = [files.stamp(path) for area in versioned for path in _files_of(area)]
    # Before the journal, which shows whose words a note holds.
    if any(form.masked(note) != note for note in notebook.load()):
        notebook.change(history.UPGRADE, _redact_notes)
    with locks.lane("notes"):
        for area in layout.AREAS:
            if area.holds_text and area not in _NOT_AS_FILES:
                for path in _files_of(area):
                    _rewrite(path, _markdown if path.endswith(".md") else _json)
        for path in layout.STATE.listing():
            if ".log" in os.path.basename(path):
                _rewrite(path, redact_lines)
        after = [files.stamp(path) for area in versioned for path in _files_of(area)]
        if after != before and versions.head():
            versions.commit("Remove secrets")
            notices.post("secrets-in-history", _IN_HISTORY.format(layout.GIT.path()))


def _redact_notes(draft: Draft) -> None:
    changes = history.read()
    for note in draft.notes:
        safe = form.masked(note)
        if safe == note:
            continue
        if _is_our_wording(note, changes):
            draft.replace(note, safe, Change(op="update"))
        elif safe.cues != note.cues:
            draft.annotate(note.replace(cues=safe.cues))
    draft.changes.clear()  # The journal is redacted in place, and there is nothing to undo.


def _is_our_wording(note: Note, changes: list[Change]) -> bool:
    if not note.is_ours or note.source == markdown.BY_HAND:
        return False
    writes = [change for change in changes if change.new and change.new.id == note.id]
    # Words that were typed stay the user's when we rewrite the line around them.
    wordings = [change.new.text for change in writes if change.new and not _only_restates(change)]
    return not writes or note.text in wordings


def _only_restates(change: Change) -> bool:
    return bool(change.new and change.old and redact(change.new.text) == redact(change.old.text))


def _files_of(area: layout.Area) -> list[str]:
    if area.prefix:
        return area.listing()
    found = [area.path()] if os.path.isfile(area.path()) else files.beneath(area.path())
    return [path for path in found if not path.endswith(".lock")]


def _rewrite(path: str, redacted: Callable[[str], str]) -> bool:
    """Say whether the file changed. Hooks and editors write some files without our locks."""
    for _ in range(_MOST_TRIES):
        stamp = files.stamp(path)
        facts = files.facts(path)
        text = files.decode(files.read_bytes(path))
        safe = redacted(text)
        if safe == text or not facts:
            return False
        if files.write(path, safe, unless_changed=stamp):
            if not path.endswith(".md"):  # Order and expiry go by a file's date.
                os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))
            return True
    raise CuecardError(f"{path} keeps changing, so its secrets are yet to be removed")


def _markdown(text: str) -> str:
    return export.redacted(".md", text)


def _json(text: str) -> str:
    if text.startswith("{\n") and (fields := jsontext.object_in(text)):
        safe = jsontext.as_dict(redact_stored(fields))
        return text if safe == fields else config_files.render(safe)
    return _json_lines(text)


def _json_lines(text: str) -> str:
    return "\n".join(map(_json_line, text.split("\n")))


def _json_line(line: str) -> str:
    if not (fields := jsontext.object_in(line)):
        return redact(line)
    safe = redact_stored(fields)
    return line if safe == fields else jsontext.dumps(safe)


def _rebuild() -> None:
    with locks.lane("pitfalls"):
        for path in layout.MISHAPS.listing() + layout.PITFALLS.listing():
            files.remove(path)
    db.sweep()
    db.discard(note_index.NAME)
    note_index.refresh()
    known = {project.tag: project for project in searching.every_project()} | projects.known()
    for project in known.values():
        with locks.lane("index-" + safe_name(project.tag), wait=600):
            db.discard(project.tag)
        state_keeping.catch_up(project)
        pitfall_keeping.catch_up(project)
