"""The one owner of SQLite. Every index is disposable: a bad one is deleted and rebuilt."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.digest import safe_name
from cuecard.base.errors import CuecardError
from cuecard.search import sqlite_module
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3 as sqlite
    from collections.abc import Callable
    from sqlite3 import Connection
else:
    sqlite = sqlite_module.load()

# The way that also knows letters with two accents came with SQLite 3.27.
_DIACRITICS = 2 if [*map(int, sqlite.sqlite_version.split(".")[:2])] >= [3, 27] else 1
TOKENIZER = f"tokenize='porter unicode61 remove_diacritics {_DIACRITICS}'"
# Seconds that a hook waits for another process to finish its commit.
BRIEF_WAIT = 2.0
LONG_WAIT = 30.0
# Faults that are the machine's, which deleting the index would not mend.
_PASSING = ("locked", "readonly", "unable to open", "full", "I/O")


class IndexFault(CuecardError):
    """An index could not be used. If it was damaged, it has been deleted."""


class IndexBusy(IndexFault):
    """Another process is writing it."""


def path(name: str) -> str:
    return layout.INDEXES.path(f"{safe_name(name)}.{layout.INDEX_SCHEMA}.db")


def exists(name: str) -> bool:
    return os.path.exists(path(name))


def committed_at(name: str) -> float:
    """Return 0 until the first commit: the file is empty while another process builds it."""
    facts = files.facts(path(name))
    return facts.st_mtime if facts and facts.st_size else 0.0


def is_built(name: str) -> bool:
    return bool(committed_at(name))


def discard(name: str) -> None:
    for suffix in ("", "-journal"):
        files.remove(path(name) + suffix)


def sweep() -> None:
    """Delete the indexes and tables of other schemas: they would keep text that was erased."""
    lasting = (layout.GATES.path(), *layout.ignore_files())
    for file in layout.INDEXES.listing():
        if not file.startswith(lasting) and f".{layout.INDEX_SCHEMA}." not in os.path.basename(
            file
        ):
            files.remove(file)


def has_fts5() -> bool:
    connection = sqlite.connect(":memory:")
    try:
        connection.execute("SELECT fts5_source_id()")
    except sqlite.OperationalError:
        return False
    finally:
        connection.close()
    return True


class Open:
    """A connection that is one transaction: committed on success, and always closed."""

    def __init__(self, name: str, *, write: bool = False, wait: float = BRIEF_WAIT) -> None:
        self._name = name
        self._write = write
        self._wait = wait
        self._connection: Connection | None = None

    def __enter__(self) -> Connection:
        try:
            if self._write and not exists(self._name):
                sweep()
                discard(self._name)
                files.append(path(self._name), [], durable=False)
            self._connection = sqlite.connect(
                path(self._name), timeout=self._wait, isolation_level=None
            )
            if self._write:
                self._connection.execute("PRAGMA synchronous=OFF")
                self._connection.execute("PRAGMA secure_delete=ON")
                # Keeping changes in memory until the commit lets hooks read meanwhile.
                self._connection.execute("PRAGMA cache_spill=OFF")
            else:
                # Reusing a few pages is quicker than having the system map new ones.
                self._connection.execute("PRAGMA cache_size=16")
            self._connection.execute("BEGIN IMMEDIATE" if self._write else "BEGIN")
        except sqlite.Error as error:
            self._close(error)
        assert self._connection
        return self._connection

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            if self._connection and not error:
                self._connection.execute("COMMIT")
        except sqlite.Error as failure:
            error = failure
        self._close(error)

    def _close(self, error: BaseException | None) -> None:
        if self._connection:
            self._connection.close()
        if isinstance(error, sqlite.Error):
            if not any(word in str(error) for word in _PASSING):
                discard(self._name)
            fault = IndexBusy if "locked" in str(error) else IndexFault
            raise fault(f"the index {path(self._name)} cannot be used: {error}") from error


def has_table(connection: Connection, name: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name=?", (name,)).fetchone())


def merge_words(connection: Connection) -> None:
    """That makes queries quick, and only then do deleted words leave the file."""
    if has_table(connection, "words"):
        connection.execute("INSERT INTO words(words) VALUES('optimize')")


def again_if_discarded(name: str, work: Callable[[], None]) -> None:
    """Repeat work whose index turned out to be damaged, and so has been deleted."""
    try:
        work()
    except IndexFault:
        if exists(name):
            raise
        work()


def discard_if_damaged(name: str) -> None:
    def check() -> None:
        if exists(name):
            with Open(name, wait=LONG_WAIT) as connection:
                if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise sqlite.DatabaseError("it is damaged")

    again_if_discarded(name, check)
