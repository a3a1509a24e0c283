"""Times as people type and read them."""

from __future__ import annotations

import argparse
import re
import time

from cuecard.base import clock, dating
from cuecard.base.text import count

FORMS = "today, yesterday, 12h, 3d, 2w, or a date as YYYY-MM-DD"
_SPAN = re.compile(r"([0-9]{1,5})([hdw])")
_SECONDS = {"h": clock.HOUR, "d": clock.DAY, "w": dating.WEEK_DAYS * clock.DAY}
_UNITS = {"day": clock.DAY, "hour": clock.HOUR, "minute": clock.MINUTE}


def since(typed: str) -> float:
    """A day starts at the user's own midnight."""
    if span := _SPAN.fullmatch(typed.lower()):
        return time.time() - int(span[1]) * _SECONDS[span[2]]
    yesterday, today = dating.last_days(2)
    named = {"today": today, "yesterday": yesterday}
    if not (start := dating.parse(named.get(typed.lower(), typed))):
        raise argparse.ArgumentTypeError(f"{typed[:40]!r} is no time: give {FORMS}")
    return start.timestamp()


def ago(stored: str) -> str:
    then = dating.parse(stored)
    if not then or stored > clock.horizon():
        return f"at {dating.minute(stored)}"
    passed = time.time() - then.timestamp()
    for unit, seconds in _UNITS.items():
        if passed >= seconds:
            return f"{count(int(passed // seconds), unit)} ago"
    return "just now"
