"""The time that a question asks about."""

from __future__ import annotations

import time

from cuecard.base.clock import DAY

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_UNITS = {"day": 1, "week": 7, "month": 30, "year": 365}
_NUMBERS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# People tell of a thing some days after it happened.
_TOLD_WITHIN_DAYS = 7


def _day(year: int, month: int, day: int) -> int:
    """Count days since 1970."""
    # In a year that starts in March, the leap day comes last.
    if month < 3:
        year -= 1
    months_since_march = (month + 9) % 12
    leap_days = year // 4 - year // 100 + year // 400
    days_into_year = (153 * months_since_march + 2) // 5 + day
    return 365 * year + leap_days + days_into_year - 719469


def day_of(text: str) -> int | None:
    parts = text[:10].split("-")
    if [len(part) for part in parts] != [4, 2, 2] or not "".join(parts).isdecimal():
        return None
    return _day(int(parts[0]), int(parts[1]), int(parts[2]))


def period_in(text: str) -> tuple[int, int] | None:
    """Return the first and last day that the text names, if it names any."""
    words = [word.strip(".,?!;:()'\"") for word in text.lower().replace(",", " ").split()[:80]]
    today = int(time.time() // DAY)
    for at, word in enumerate(words):
        before = ["", "", *words[:at]][-2:]
        if len(word) == 10 and (day := day_of(word)):
            return day, day
        if word in _MONTHS and (period := _month(word, before[1], words[at + 1 : at + 3])):
            return period
        if word == "yesterday":
            return today - 1, today - 1
        if before[1] == "last" and word in _UNITS:
            return today - 2 * _UNITS[word], today - _UNITS[word] // 4
        unit = _UNITS.get(before[1].rstrip("s"), 0)
        if word == "ago" and unit and (number := _number(before[0])):
            return today - number * unit - unit // 2, today - number * unit + unit // 2
    return None


def _number(word: str) -> int:
    digits = word.rstrip("stndrh")
    if digits.isdecimal() and len(digits) < 5:
        return int(digits)
    if word in _NUMBERS:
        return max(1, _NUMBERS.index(word))
    return 0


def _month(name: str, before: str, after: list[str]) -> tuple[int, int] | None:
    numbers = [_number(word) for word in (before, *after) if word[:1].isdecimal()]
    if not numbers and before not in ("in", "of", "during", "last", "early", "late"):
        return None  # "May" and "march" are verbs too.
    now = time.gmtime()
    month = _MONTHS.index(name) + 1
    latest_year = now.tm_year - 1 if month > now.tm_mon else now.tm_year
    year = next((n for n in numbers if n > 1900), latest_year)
    day = next((n for n in numbers if 0 < n < 32), 0)
    return _day(year, month, day or 1), _day(year, month, day or 31)


def closeness(date: str, period: tuple[int, int] | None) -> float:
    """Rate a turn's date from 1, inside the period, to 0."""
    if not period or (day := day_of(date)) is None or day < period[0]:
        return 0.0
    return max(0.0, 1 - max(0, day - period[1]) / _TOLD_WITHIN_DAYS)
