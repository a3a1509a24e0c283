"""Keeping a stop in its place, when the launcher has left it running and the host has gone on.

The launcher makes a file before it returns, and removes it when that hook has ended. There is one
such file, so at most one hook is ever left running.
"""

from __future__ import annotations

import os
import time

from cuecard.base import files
from cuecard.store import layout, log

# About two seconds, as Codex allows a chat's end three.
_POLLS = 400
_POLL_SECONDS = 0.005


def let_finish() -> None:
    """Wait for it. If it is stuck or was killed, the launcher leaves none running for a day."""
    for _ in range(_POLLS):
        if not os.path.exists(layout.UNAWAITED.path("running")):
            return
        time.sleep(_POLL_SECONDS)
    try:
        files.replace(layout.UNAWAITED.path("running"), layout.UNAWAITED.path("overdue"))
    except OSError:
        return  # It has just ended.
    log.write("hook", "a stop in the background is overdue, so the next ones are waited for")


def is_overdue() -> bool:
    """Say whether a later hook has given up waiting, and gone ahead."""
    return os.path.exists(layout.UNAWAITED.path("overdue"))
