"""Keeping working files bounded, and chats within the retention period."""

from __future__ import annotations

import glob
import os
import time

from cuecard.core import clock, files, paths
from cuecard.core.settings import Settings
from cuecard.memory import forget

# A pattern in the store, the days after which its files go, and how many may stay.
_BOUNDS = (
    ("state/chats/*", 30, 1000),
    ("state/bookmarks/*", 30, 1000),
    ("state/projects/*", 90, 1000),
    ("state/notices/*", 30, 200),
    ("state/told/*", 3650, 5000),
    ("state/health/*", 30, 100),
    ("state/remote/result-*", 1, 200),
    ("state/remote/profile-*", 90, 500),
    ("state/remote/resting-*", 2, 100),
    ("spool/failed/*", 90, 1000),
    ("outbox/held/*", 30, 1000),
    ("**/*.tmp", 1, 1000),
)


def tidy(*, now: bool = False) -> None:
    marker = paths.state("tidied")
    if not now and clock.within(files.modified(marker), clock.HOUR):
        return
    files.write(marker, "", durable=False)
    for pattern, days, most in _BOUNDS:
        found = glob.glob(os.path.join(glob.escape(paths.store()), pattern), recursive=True)
        for rank, path in enumerate(sorted(found, key=files.modified, reverse=True)):
            if rank >= most or files.modified(path) < time.time() - days * clock.DAY:
                files.remove(path)
    if oldest := oldest_kept(Settings()):
        forget.turns_before(oldest)


def oldest_kept(settings: Settings) -> str:
    """Return when the retention period starts, if there is one."""
    days = settings["retentionDays"]
    return clock.iso(max(0, time.time() - days * clock.DAY)) if days else ""
