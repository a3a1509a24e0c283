"""Locks that the system frees when their holder dies."""

from __future__ import annotations

import os
import sys
import time

from cuecard.base import files
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from filelock import BaseFileLock


def lane(name: str, *, wait: float = 120) -> BaseFileLock:
    """Return the lock for one kind of work. Entering it raises TimeoutError when busy."""
    from filelock import FileLock

    files.make_folder(layout.LOCKS.path())
    return FileLock(layout.LOCKS.path(name + ".lock"), timeout=wait, mode=0o600)


def is_busy(name: str) -> bool:
    try:
        with lane(name, wait=0):
            return False
    except TimeoutError:
        return True


class Brief:
    """A lock for hooks, which can neither afford to import `filelock` nor wait long.

    When it cannot be had, the block runs anyway: a repeat is better than a stall.
    """

    def __init__(self, name: str) -> None:
        self._path = layout.LOCKS.path(name + ".brief")
        self._descriptor = -1

    def __enter__(self) -> None:
        try:
            files.make_folder(os.path.dirname(self._path))
            self._descriptor = os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600)
        except OSError:
            return
        deadline = time.monotonic() + 2
        while not _try_lock(self._descriptor) and time.monotonic() < deadline:
            time.sleep(0.002)

    def __exit__(self, *_: object) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
