"""What a model proposed and code did not take. Only the reasons are kept, which hold no text."""

from __future__ import annotations

from cuecard.base import record_files
from cuecard.base.record import Record
from cuecard.store import layout, log


class _Counts(Record):
    reasons: dict[str, int] = {}


def counts() -> dict[str, int]:
    return record_files.read(_Counts, layout.REFUSALS.path()).reasons


def add(stage: str, reason: str) -> None:
    log.write(stage, f"refused: {reason}")
    reasons = counts()
    reasons[reason] = reasons.get(reason, 0) + 1
    record_files.write(layout.REFUSALS.path(), _Counts(reasons=reasons))
