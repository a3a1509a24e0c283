"""The errors that are shown to people."""


class CuecardError(Exception):
    """Something failed; the message says what, and what to do next."""


def explain(error: BaseException) -> str:
    """Word an expected failure for a person."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) if isinstance(error, CuecardError) else f"{type(error).__name__}: {error}"
