"""Stored times, in the user's own time zone. Hooks use `clock.py`, which is quicker to load."""

from __future__ import annotations

from datetime import date, datetime, timedelta

WEEK_DAYS = 7


def parse(stored: str) -> datetime | None:
    """A date with no zone is the user's own. One typed by hand may be no date at all."""
    try:
        return datetime.fromisoformat(stored.replace("Z", "+00:00")).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def day(stored: str) -> str:
    found = parse(stored)
    return found.date().isoformat() if found else stored[:10]


def minute(stored: str) -> str:
    found = parse(stored)
    return f"{found:%Y-%m-%d %H:%M}" if found else stored[:10]


def last_days(number: int) -> list[str]:
    """Return that many days, with today last."""
    today = date.today()
    return [(today - timedelta(days=ago)).isoformat() for ago in reversed(range(number))]
