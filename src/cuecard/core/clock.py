"""Timestamps, and intervals that survive a clock that jumps."""

from __future__ import annotations

import time

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def iso(seconds: float | None = None) -> str:
    seconds = time.time() if seconds is None else seconds
    whole = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
    return f"{whole}.{int(seconds % 1 * 1000):03d}Z"


def within(then: float, span: float) -> bool:
    """Say whether `then` is recent. A time in the future is not: the clock was set back."""
    return -2 <= time.time() - then < span


def backoff(failures: int) -> float:
    """Seconds to wait after this many failures in a row."""
    return float(min(30 * 2 ** min(failures - 1, 12), 6 * HOUR)) if failures > 0 else -2.0
