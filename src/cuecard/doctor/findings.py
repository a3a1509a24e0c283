"""What one of `doctor`'s checks has found."""

from __future__ import annotations

from typing import Literal

from cuecard.base.record import Record

REINSTALL = "run `cuecard install` again"


class Finding(Record):
    check: str
    status: Literal["ok", "warn", "FAIL"]
    detail: str
    fix: str = ""


def ok(check: str, detail: str) -> Finding:
    return Finding(check=check, status="ok", detail=detail)


def warn(check: str, detail: str, fix: str, *, unless: object = False) -> Finding:
    if unless:
        return ok(check, detail)
    return Finding(check=check, status="warn", detail=detail, fix=fix)


def fail(check: str, detail: str, fix: str, *, unless: object = False) -> Finding:
    if unless:
        return ok(check, detail)
    return Finding(check=check, status="FAIL", detail=detail, fix=fix)
