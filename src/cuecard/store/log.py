"""Size-capped logs."""

from __future__ import annotations

import os
import sys

from cuecard.base import clock, files, redact
from cuecard.base.errors import CuecardError, explain
from cuecard.base.limits import LOG_BYTES
from cuecard.base.text import one_line
from cuecard.store import layout

NAMES = ("hook", "capture", "extract", "consolidate", "remote", "cli", "viewer")
_MOST_FRAMES = 40


def append_capped(path: str, line: str) -> None:
    if files.size(path) > LOG_BYTES:
        files.replace(path, path + ".1")
    files.append(path, [line], durable=False)


def write(name: str, message: str, details: str = "") -> None:
    """Add a line to a log, and any lines of details. Never raises: there is nowhere to say so."""
    line = f"[{clock.iso()}] {one_line(redact.redact(message))[:600]}"
    try:
        append_capped(layout.log_path(name), line + details)
    except (OSError, CuecardError):
        return


def _is_crash(error: BaseException) -> bool:
    return not isinstance(error, (CuecardError, OSError))


def for_user(name: str, error: BaseException) -> str:
    """Word a fault that is in this log. A crash's own message is left out: it may quote a chat."""
    if _is_crash(error):
        return f"unexpected {type(error).__name__}: the traceback is in {layout.log_path(name)}"
    return redact.redact(explain(error))


def fault(name: str, error: BaseException) -> str:
    """Log a failure in one line, or a crash with its traceback. Return what to tell the user."""
    place = ""
    frames = []
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        folder, file = os.path.split(code.co_filename)
        place = f"{file}:{trace.tb_lineno}"
        frames.append(f"\n    {os.path.basename(folder)}/{place} in {code.co_name}")
        trace = trace.tb_next
    if _is_crash(error):
        summary = f"error: unexpected {type(error).__name__} ({place})"
        write(name, summary, "".join(frames[-_MOST_FRAMES:]))
    else:
        write(name, f"error: {explain(error)} ({place})")
    if os.environ.get("SUPERMEMORY_DEBUG") == "true":
        print(f"cuecard: {redact.redact(explain(error))}", file=sys.stderr)
    return for_user(name, error)


class Spared:
    """A block whose failure is logged, and spares what follows it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        return

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, Exception):
            fault(self._name, error)
            return True
        return False
