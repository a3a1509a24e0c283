"""Waiting for an editor that saves in place: it empties the file, and then fills it.

If we replaced the file in between, the rest of its text would go to a file that has no name.
"""

from __future__ import annotations

import time
from collections.abc import Iterator

from cuecard.base import clock, files
from cuecard.base.errors import CuecardError

_SAVE_SECONDS = 1  # For so long, a file that breaks off is taken to be half written.
_PATIENCE_SECONDS = 4
_POLL_SECONDS = 0.05
_MOST_TRIES = 20


class StillWritingError(CuecardError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} keeps changing: close what is writing to it and try again")


def _is_mid_save(path: str) -> bool:
    if files.has_writer(path):
        return True
    is_fresh = clock.within(files.modified(path), _SAVE_SECONDS)
    return is_fresh and not files.read_text(path).endswith("\n")


def await_save(path: str) -> str:
    """Return the stamp of the file, once it is whole."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        stamp = files.stamp(path)
        if not _is_mid_save(path) and stamp == files.stamp(path):
            return stamp
        time.sleep(_POLL_SECONDS)
    raise StillWritingError(path)


def tries(path: str) -> Iterator[str]:
    """Yield the stamp for each try at changing a file. An editor takes no lock."""
    for _ in range(_MOST_TRIES):
        yield await_save(path)
    raise StillWritingError(path)
