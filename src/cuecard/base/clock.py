"""Timestamps, and intervals that survive a clock that jumps."""

from __future__ import annotations

import time

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_SKEW = 2  # File times may run this many seconds ahead of the clock.
_FIRST_BACKOFF = 30
_LONGEST_BACKOFF = 6 * HOUR


def iso(seconds: float | None = None) -> str:
    if seconds is None:
        seconds = time.time()
    whole = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
    return f"{whole}.{int(seconds % 1 * 1000):03d}Z"


def within(then: float, span: float) -> bool:
    """Say whether `then` is recent. A time in the future is not: the clock was set back."""
    return -_SKEW <= time.time() - then < span


def horizon() -> str:
    """Return the latest date that can be right. One beyond it came from a clock that was wrong."""
    return iso(time.time() + MINUTE)


def backoff(failures: int) -> float:
    """Seconds to wait after this many failures in a row."""
    doublings = min(failures - 1, 12)
    return float(min(_FIRST_BACKOFF * 2**doublings, _LONGEST_BACKOFF))
