"""Importing SQLite at a price that a hook can pay."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    Prepare = Callable[[str], object]


def _remembering(prepare: Prepare) -> Prepare:
    statements: dict[str, object] = {}
    return lambda sql: statements.get(sql) or statements.setdefault(sql, prepare(sql))


def _private() -> ModuleType:
    """Load the C module behind `sqlite3`, and prove that it still works as we expect.

    It imports `functools` for its cache of statements, which takes twice as long as loading SQLite.
    """
    stand_in = type(sys)("functools")
    vars(stand_in)["lru_cache"] = lambda size: _remembering
    sys.modules.setdefault("functools", stand_in)
    try:
        native = __import__("_sqlite3")
    finally:
        if sys.modules["functools"] is stand_in:
            del sys.modules["functools"]
    _ = native.sqlite_version, native.Error, native.DatabaseError, native.OperationalError
    probe = native.connect(":memory:")
    probe.execute("BEGIN")
    probe.close()
    return native


def load() -> ModuleType:
    try:
        return _private()
    except Exception:  # It is private, so any release of Python may change it in any way.
        sys.modules.pop("_sqlite3", None)
        return __import__("sqlite3")
