"""What one of `doctor`'s checks has found."""

from __future__ import annotations

from typing import NamedTuple

REINSTALL = "run `cuecard install` again"


class Finding(NamedTuple):
    check: str
    status: str
    detail: str
    fix: str = ""


def verdict(check: str, is_fine: bool, detail: str, fix: str, otherwise: str = "FAIL") -> Finding:
    return Finding(check, "ok", detail) if is_fine else Finding(check, otherwise, detail, fix)
