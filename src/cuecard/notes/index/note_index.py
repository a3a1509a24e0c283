"""The notes as hooks read them: searchable, and kept in step with the Markdown files."""

from __future__ import annotations

from cuecard.base import files
from cuecard.notes.index import tables
from cuecard.search import db

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.erasures import Erasure
    from cuecard.notes.sayings import Hidden


NAME = "notes"


def _is_current(wait: float) -> bool:
    stamp = tables.sources_stamp()
    if not tables.are_current():
        return False
    if not db.exists(NAME):
        return not stamp
    with db.Open(NAME, wait=wait) as connection:
        if not db.has_table(connection, "source"):
            return False
        if not db.has_table(connection, "words") and db.has_fts5():
            return False  # It was built by a Python that cannot search.
        return bool(connection.execute("SELECT 1 FROM source WHERE stamp=?", (stamp,)).fetchone())


def refresh(*, wait: float = db.LONG_WAIT) -> None:
    """Catch up with the files, hand edits included."""

    def catch_up() -> None:
        if not _is_current(wait):
            from cuecard.notes.index import note_indexing

            db.sweep()
            note_indexing.rebuild(NAME, wait)

    db.again_if_discarded(NAME, catch_up)


def refresh_briefly() -> None:
    """Refresh for a waiting host. If another process is at it, the index will do as it is."""
    # The tables are written just before the index. The worker makes sure, after each turn.
    if tables.were_current_by(db.committed_at(NAME)):
        return
    try:
        refresh(wait=db.BRIEF_WAIT)
    except db.IndexBusy:
        return


def mend_briefly() -> None:
    """Refresh an index that is gone or behind, where the tables are known to be current."""
    if files.modified(tables.path("stamp")) > db.committed_at(NAME):
        refresh_briefly()


def erase(erasure: Erasure) -> None:
    if erasure.notes:
        db.discard(NAME)
    refresh()
    merge()  # What is erased may have been in a note that was forgotten or reworded earlier.


def merge() -> None:
    """Drop the words of notes that are gone. No change to a note waits for that."""

    def work() -> None:
        if db.exists(NAME):
            with db.Open(NAME, write=True, wait=db.LONG_WAIT) as connection:
                db.merge_words(connection)

    db.again_if_discarded(NAME, work)


def _select(query: str, values: list[str]) -> list[tuple[str, ...]]:
    """Run a query whose `{}` stands for the list of values."""
    if not values or not db.is_built(NAME):
        return []
    with db.Open(NAME) as connection:
        return connection.execute(query.format(",".join("?" * len(values))), values).fetchall()


def texts_of(ids: list[str]) -> list[str]:
    return [text for (text,) in _select("SELECT text FROM notes WHERE id IN ({})", ids)]


def _by_turn(rows: list[tuple[str, ...]]) -> Hidden:
    found: Hidden = {}
    for turn, text in rows:
        found.setdefault(turn, []).append(text)
    return found


def hidden_among(turn_ids: list[str]) -> Hidden:
    return _by_turn(_select("SELECT turn, text FROM hidden WHERE turn IN ({})", turn_ids))


def hidden() -> Hidden:
    refresh()
    if not db.is_built(NAME):
        return {}
    with db.Open(NAME, wait=db.LONG_WAIT) as connection:
        return _by_turn(connection.execute("SELECT turn, text FROM hidden").fetchall())
