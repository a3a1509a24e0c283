"""A count of what keeps failing."""

from __future__ import annotations

import time

from cuecard.base import clock, files, record_files
from cuecard.base.record import Record
from cuecard.base.text import one_line
from cuecard.store import layout, log

_KEEPS_FAILING = 3  # Failures in a row, after which the user is told.


class Health(Record):
    failures: int = 0
    at: float = 0.0
    why: str = ""

    @property
    def keeps_failing(self) -> bool:
        return self.failures >= _KEEPS_FAILING

    @property
    def is_backing_off(self) -> bool:
        return self.failures > 0 and clock.within(self.at, clock.backoff(self.failures))


def _path(work: str) -> str:
    return layout.HEALTH.path(work + ".json")


def of(work: str) -> Health:
    return record_files.read(Health, _path(work))


def failed(work: str, error: BaseException) -> None:
    why = one_line(log.for_user(work, error))[:300]
    record = Health(failures=of(work).failures + 1, at=time.time(), why=why)
    try:
        record_files.write(_path(work), record)
    except OSError:
        return


def succeeded(work: str) -> None:
    files.remove(_path(work))


class _Hold(Record):
    at: float = 0.0
    seconds: float = 0.0


def hold_off(account: str, seconds: float) -> None:
    """Note a server's `Retry-After`."""
    if seconds:
        record_files.write(_path("hold-" + account), _Hold(at=time.time(), seconds=seconds))


def asked_to_wait(account: str) -> float:
    hold = record_files.read(_Hold, _path("hold-" + account))
    return hold.at + hold.seconds - time.time() if clock.within(hold.at, hold.seconds) else 0
