"""The errors that are shown to people."""

from __future__ import annotations


class CuecardError(Exception):
    """Something failed; the message says what, and what to do next."""


def explain(error: BaseException) -> str:
    """Word an expected failure for a person."""
    if isinstance(error, CuecardError):
        return str(error)
    if not (isinstance(error, OSError) and error.strerror):
        return f"{type(error).__name__}: {error}"
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    return error.strerror
