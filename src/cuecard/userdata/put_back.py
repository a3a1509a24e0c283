"""Erasing again what a backup or a sync tool has put back among the chats."""

from __future__ import annotations

import os
import time

from cuecard.base import files
from cuecard.chats import chat_files
from cuecard.chats.tombstones import Tombstones
from cuecard.model.erasures import Erasure
from cuecard.store import layout
from cuecard.userdata import erasers

_COARSEST_FILE_TIME = 2  # Seconds.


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
    gone = Tombstones()
    erasure = Erasure()
    for path in chat_files.paths_of():
        if _arrived(path) >= since - _COARSEST_FILE_TIME:
            _add(erasure, chat_files.at(path), gone)
    if erasure.chat_files:
        erasers.erase(erasure)
    files.write(marker, "", durable=False)
    os.utime(marker, (started, started))


def _arrived(path: str) -> float:
    """A restored file may be given its old time of change, but not its old `ctime`."""
    facts = files.facts(path)
    return max(facts.st_mtime, facts.st_ctime) if facts else 0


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
