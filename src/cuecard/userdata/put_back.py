"""Erasing again what a backup or a sync tool has put back among the chats."""

from __future__ import annotations

import os
import time

from cuecard.base import files, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.chats import chat_files, stored_turns
from cuecard.chats.tombstones import Tombstones
from cuecard.model.erasures import Erasure
from cuecard.store import layout
from cuecard.userdata import erasers

_COARSEST_FILE_TIME = 2  # Seconds.
_MOST_CHATS = 50


class _Clean(Record):
    """The start of a chat's file, in which no erased turn was found."""

    end: int = 0
    anchor: str = ""
    blanks: list[int] = []  # Where its erased lines start.


class _Checked(Record):
    tombstones: str = ""  # Their file's stamp.
    chats: dict[str, _Clean] = {}  # By a hash of the path. The one that changed last is last.


def erase() -> None:
    """Call it under the capture lock."""
    last_erasure = files.modified(layout.TOMBSTONES.path())
    if not last_erasure:
        return
    started = time.time()
    marker = layout.CHECKED_FOR_ERASED.path()
    since = files.modified(marker) or last_erasure
    if since > started:
        since = 0  # The clock was set back.
    stamp = files.stamp(layout.TOMBSTONES.path())
    checked = record_files.read(_Checked, marker)
    chats = checked.chats if checked.tombstones == stamp else {}
    gone = Tombstones()
    erasure = Erasure()
    for path in chat_files.paths_of():
        if _arrived(path) < since - _COARSEST_FILE_TIME:
            continue
        chat = chat_files.at(path)
        name = sha(path, 16)
        if clean := _read_on(chat, chats.pop(name, _Clean()), gone):
            chats[name] = clean
        else:
            _add(erasure, chat, gone)
    if erasure.chat_files:
        erasers.erase(erasure)
    latest = dict(list(chats.items())[-_MOST_CHATS:])
    record_files.write(marker, _Checked(tombstones=stamp, chats=latest))
    os.utime(marker, (started, started))


def _arrived(path: str) -> float:
    """A restored file may be given its old time of change, but not its old `ctime`."""
    facts = files.facts(path)
    return max(facts.st_mtime, facts.st_ctime) if facts else 0


def _read_on(chat: chat_files.Chat, known: _Clean, gone: Tombstones) -> _Clean | None:
    """Check what a chat has gained. Return nothing if it may hold an erased turn."""
    stamp = files.stamp(chat.path)
    clean = known if _is_intact(chat.path, known) else _Clean()
    with open(chat.path, "rb") as file:
        file.seek(clean.end)
        for raw in file:
            if raw.startswith(b" "):
                clean.blanks.append(clean.end)
            elif gone.cover(chat.session, chat_files.id_in(raw)):
                return None
            if raw.endswith(b"\n"):
                clean.end += len(raw)
    clean.anchor = stored_turns.anchor_at(chat.path, clean.end)
    return clean if files.stamp(chat.path) == stamp else None


def _is_intact(path: str, clean: _Clean) -> bool:
    """Erasing keeps a line's length, so a copy written over the file may differ only there."""
    if not clean.anchor or clean.anchor != stored_turns.anchor_at(path, clean.end):
        return False
    with open(path, "rb") as file:
        for start in clean.blanks:
            file.seek(start)
            if file.read(1) != b" ":
                return False
    return True


def _add(erasure: Erasure, chat: chat_files.Chat, gone: Tombstones) -> None:
    held = set(chat.raw_lines_by_id())
    erased = {turn_id for turn_id in held if gone.cover(chat.session, turn_id)}
    if not erased:
        return
    erasure.turns |= erased
    erasure.turns_beside |= held
    erasure.chat_files.append(chat.path)
    is_whole = gone.since("chat", chat.session)
    (erasure.sessions if is_whole else erasure.touched_sessions).add(chat.session)
