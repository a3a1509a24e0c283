"""Size-capped logs, and a count of what keeps failing."""

from __future__ import annotations

import os
import sys
import time

from cuecard.core import clock, files, paths
from cuecard.core.errors import CuecardError, explain
from cuecard.core.limits import LOG_BYTES
from cuecard.core.redact import redact
from cuecard.core.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

NAMES = ("hook", "capture", "extract", "consolidate", "remote")
KEEPS_FAILING = 3


def append_capped(path: str, line: str) -> None:
    if files.size(path) > LOG_BYTES:
        files.replace(path, path + ".1")
    files.append(path, [line], durable=False)


def write(name: str, message: str) -> None:
    """Add a line to a log. Never raises: there would be nowhere to say so."""
    line = f"[{clock.iso()}] {one_line(redact(message))[:600]}"
    try:
        append_capped(paths.state(name + ".log"), line)
    except (OSError, CuecardError):
        return


def fault(name: str, error: BaseException) -> None:
    trace, place = error.__traceback__, ""
    while trace:
        place = f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
        trace = trace.tb_next
    write(name, f"error: {explain(error)} ({place})")
    if os.environ.get("SUPERMEMORY_DEBUG") == "true":
        print(f"cuecard: {redact(explain(error))}", file=sys.stderr)


def health(work: str) -> Json:
    """Return how often in a row `work` has failed, when, and why."""
    return files.read_state(paths.state("health", work + ".json"), failures=0, at=0.0, why="")


def failed(work: str, error: BaseException) -> None:
    why = one_line(redact(explain(error)))[:300]
    record = {"failures": health(work)["failures"] + 1, "at": time.time(), "why": why}
    try:
        files.write_state(paths.state("health", work + ".json"), record)
    except OSError:
        return


def succeeded(work: str) -> None:
    files.remove(paths.state("health", work + ".json"))


def is_backing_off(work: str) -> bool:
    record = health(work)
    return clock.within(record["at"], clock.backoff(record["failures"]))
