"""Size-capped logs."""

from __future__ import annotations

import os
import sys

from cuecard.base import clock, files, redact
from cuecard.base.errors import CuecardError, explain
from cuecard.base.limits import LOG_BYTES
from cuecard.base.text import one_line
from cuecard.store import layout

NAMES = ("hook", "capture", "extract", "consolidate", "remote")


def append_capped(path: str, line: str) -> None:
    if files.size(path) > LOG_BYTES:
        files.replace(path, path + ".1")
    files.append(path, [line], durable=False)


def write(name: str, message: str) -> None:
    """Add a line to a log. Never raises: there would be nowhere to say so."""
    line = f"[{clock.iso()}] {one_line(redact.redact(message))[:600]}"
    try:
        append_capped(layout.log_path(name), line)
    except (OSError, CuecardError):
        return


def fault(name: str, error: BaseException) -> None:
    trace = error.__traceback__
    place = ""
    while trace:
        place = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
        trace = trace.tb_next
    write(name, f"error: {explain(error)} ({place})")
    if os.environ.get("SUPERMEMORY_DEBUG") == "true":
        print(f"cuecard: {redact.redact(explain(error))}", file=sys.stderr)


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
