"""Locks that the system frees when their holder dies. Hooks use them, so no library does this.

Whoever holds a lock may wait only for one that comes later in this order:

1. a worker's place: `next-*`, `worker-*`, `quiet`
2. long work: `sync`, `learn`, `outbox`, `lookup-*`
3. the stored chats: `capture`
4. a running chat, for the length of a hook: `chat-*`
5. the notes: `notes`
6. what is worked out from chats and notes: `states`, `pitfalls`, `citations`, `index-*`
7. one small file: `cadence`, `resting`, `projects`

So two processes never wait for each other. A wait out of order is logged as an error.
"""

from __future__ import annotations

import _thread
import os
import sys
import time

from cuecard.base import files
from cuecard.store import layout

ORDER = (
    "next",
    "worker",
    "quiet",
    "sync",
    "learn",
    "outbox",
    "lookup",
    "capture",
    "chat",
    "notes",
    "states",
    "pitfalls",
    "citations",
    "index",
    "cadence",
    "resting",
    "projects",
)

_held: list[tuple[int, str]] = []  # Each thread that holds a lock, and the lock's kind.


class Lock:
    """Entering it raises TimeoutError if it is still busy after `wait` seconds."""

    def __init__(self, name: str, wait: float) -> None:
        self._path = layout.LOCKS.path(name + ".lock")
        self._kind = name.partition("-")[0]
        self._wait = wait
        self._descriptor: int | None = None

    def __enter__(self) -> None:
        if self._wait:
            _check_order(self._kind)
        files.make_folder(layout.LOCKS.path())
        descriptor = os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600)
        deadline = time.monotonic() + self._wait
        try:
            while not _try_lock(descriptor):
                if time.monotonic() >= deadline:
                    raise TimeoutError(f"another process holds {self._path}")
                time.sleep(min(self._wait / 1000, 0.05))
        except BaseException:
            os.close(descriptor)
            raise
        self._descriptor = descriptor
        _held.append((_thread.get_ident(), self._kind))

    def __exit__(self, *_: object) -> None:
        if self._descriptor is not None:
            _held.remove((_thread.get_ident(), self._kind))
            os.close(self._descriptor)
            self._descriptor = None


class Brief(Lock):
    """For hooks. When it cannot be had, the block runs anyway: a repeat is better than a stall."""

    def __init__(self, name: str) -> None:
        super().__init__(name, wait=2)

    def __enter__(self) -> None:
        try:
            super().__enter__()
        except OSError:
            return


def lane(name: str, *, wait: float = 120) -> Lock:
    """Return the lock for one kind of work."""
    return Lock(name, wait)


def is_busy(name: str) -> bool:
    try:
        with lane(name, wait=0):
            return False
    except TimeoutError:
        return True


def _check_order(kind: str) -> None:
    too_late = ORDER[ORDER.index(kind) :] if kind in ORDER else ()
    for thread, held in _held.copy():
        if thread == _thread.get_ident() and held in too_late:
            from cuecard.store import log

            log.write("capture", f"error: the lock {kind} was taken out of order, after {held}")


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
