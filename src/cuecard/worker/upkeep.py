"""Keeping working files bounded, and chats within the retention period."""

from __future__ import annotations

import glob
import os
import time

from cuecard.base import clock, files
from cuecard.chats import chat_files, turn_index
from cuecard.config.settings import Settings
from cuecard.notes import versions
from cuecard.notes.index import note_index
from cuecard.store import layout
from cuecard.userdata import forget

_LEAP = 7 * clock.DAY


def tidy(*, now: bool = False) -> None:
    marker = layout.TIDIED.path()
    for tag in chat_files.tags():
        turn_index.merge(tag)
    last = files.modified(marker)
    if not now and clock.within(last, clock.HOUR):
        return
    files.write(marker, "", durable=False)
    # The clock may be wrong. If it is not, the next round will see the same.
    if last and time.time() - last > _LEAP:
        return
    for area in layout.AREAS:
        if area.kept_days:
            _prune(area.listing(), area.kept_days, area.kept_files)
    # What a killed writer left half done.
    drafts = glob.glob(os.path.join(glob.escape(layout.root()), "**", "*.tmp"), recursive=True)
    _prune(drafts, days=1, most=1000)
    versions.pack()
    if oldest := oldest_kept(Settings()):
        forget.turns_before(oldest)
    note_index.merge()


def _prune(found: list[str], days: int, most: int) -> None:
    for rank, path in enumerate(sorted(found, key=files.modified, reverse=True)):
        if rank >= most or files.modified(path) < time.time() - days * clock.DAY:
            files.remove(path)


def oldest_kept(settings: Settings) -> str:
    """Return when the retention period starts, if there is one."""
    if not settings.retention_days:
        return ""
    return clock.iso(max(0, time.time() - settings.retention_days * clock.DAY))
