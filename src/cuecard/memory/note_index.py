"""The notes as hooks read them: searchable, and kept in step with the Markdown files."""

from __future__ import annotations

import os

from cuecard.core import files, paths
from cuecard.memory import db

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.core.jsontext import Json
    from cuecard.memory.registry import Note

# Rename it when a note's indexed words change: two hosts may run different releases.
NAME, _FORMER_NAME = "notes2", "notes"
# A note's key is its scope's number, then its own, which is odd if it has cues. Row 2*key + 1 has
# its cues, or else its text. Row 2*key has the rest: its text, or else related words.
SCOPE_SHIFT = 24
_FIELDS = ("id", "text", "scope", "topic", "source", "date", "session", "always")
_TABLES = (
    "notes(key INTEGER PRIMARY KEY, id, text, scope, topic, source, date, session, always, digest)",
    "scopes(number INTEGER PRIMARY KEY, name UNIQUE, notes)",
    "rules(scope, id, text, date)",
    "summary(scope, line)",
    "hidden(turn PRIMARY KEY) WITHOUT ROWID",
    "source(stamp)",
)


def _stamp() -> str:
    names = ("MEMORY.md", "memory_summary.md", os.path.join("journal", "history.jsonl"))
    return " ".join(files.stamp(paths.store(name)) for name in names).strip()


def _is_current(connection: Connection, stamp: str) -> bool:
    if not db.has_table(connection, "source"):
        return False
    if not db.has_table(connection, "words") and db.has_fts5():
        return False  # It was built by a Python that cannot search.
    return bool(connection.execute("SELECT 1 FROM source WHERE stamp=?", (stamp,)).fetchone())


def refresh(*, wait: float = 30) -> bool:
    """Catch up with the files, hand edits included. Say whether there is an index to read."""
    stamp, exists = _stamp(), os.path.exists(db.path(NAME))
    if not stamp and not exists:
        return False
    for is_last_try in (False, True):
        try:
            if os.path.exists(db.path(NAME)):
                with db.Open(NAME, wait=wait) as connection:
                    if _is_current(connection, stamp):
                        return True
            _rebuild(wait)
            break
        except db.IndexFault:
            if is_last_try or os.path.exists(db.path(NAME)):
                raise
    return True


def refresh_briefly() -> None:
    """Refresh for a waiting host. If another process is at it, the index will do as it is."""
    try:
        refresh(wait=db.BRIEF_WAIT)
    except db.IndexBusy:
        return


def _rebuild(wait: float) -> None:
    from cuecard.core import store
    from cuecard.core.redact import redact
    from cuecard.memory import history, registry, scoping, summary

    store.prepare()
    db.discard(_FORMER_NAME)  # It would keep the text of what has been erased.
    stamp = _stamp()
    notes = registry.parse(files.read_text(paths.store("MEMORY.md")).split("\n"))
    lines = summary.scoped_lines(notes, scoping.assign(notes))
    hidden = history.hidden_turns(history.gone(history.read(), notes), notes)
    rules = sorted(
        (note for note in reversed(notes) if note.always), key=lambda n: n.date, reverse=True
    )
    contents: dict[str, list[tuple[str, ...]]] = {
        "rules": [(note.scope, note.id, redact(note.text), note.date) for note in rules],
        "summary": [(scope, redact(line)) for scope, line in lines],
        "hidden": [(turn,) for turn in hidden],
        "source": [(stamp,)],
    }
    with db.Open(NAME, write=True, wait=wait) as connection:
        for table in _TABLES:
            connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        _store_notes(connection, notes)
        for table, rows in contents.items():
            connection.execute(f"DELETE FROM {table}")
            marks = ",".join("?" * len(rows[0])) if rows else ""
            for row in rows:
                connection.execute(f"INSERT INTO {table} VALUES({marks})", row)


def _store_notes(connection: Connection, notes: list[Note]) -> None:
    from cuecard.core.digest import sha

    run = connection.execute
    searchable = db.has_fts5()
    if searchable and not db.has_table(connection, "words"):
        run(f"CREATE VIRTUAL TABLE words USING fts5(text, columnsize=0, {db.TOKENIZER})")
        run("DELETE FROM notes")
    wanted = {sha(repr(note.record()), 16): note for note in notes}
    stale = [
        k for k, digest in run("SELECT key, digest FROM notes") if not wanted.pop(digest, None)
    ]
    for key in stale:
        run("DELETE FROM notes WHERE key=?", (key,))
        if searchable:
            run("DELETE FROM words WHERE rowid IN (?, ?)", (2 * key, 2 * key + 1))
    for digest, note in wanted.items():
        _insert(connection, note, digest, searchable=searchable)
    if searchable and (stale or len(wanted) > 100):
        # Merging makes queries quick, and drops the words of deleted notes for good.
        run("INSERT INTO words(words) VALUES('optimize')")
    run("UPDATE scopes SET notes=0")
    for total, scope in run("SELECT count(*), scope FROM notes GROUP BY scope").fetchall():
        run("UPDATE scopes SET notes=? WHERE name=?", (total, scope))
    run("DELETE FROM scopes WHERE notes=0")


def _insert(connection: Connection, note: Note, digest: str, *, searchable: bool) -> None:
    from cuecard.core.redact import redact
    from cuecard.memory import related, terms

    run = connection.execute
    run("INSERT OR IGNORE INTO scopes(name) VALUES(?)", (note.scope,))
    first = (
        run("SELECT number FROM scopes WHERE name=?", (note.scope,)).fetchone()[0] << SCOPE_SHIFT
    )
    bounds = (first, first + (1 << SCOPE_SHIFT) - 1)
    (last,) = run("SELECT max(key) FROM notes WHERE key BETWEEN ? AND ?", bounds).fetchone()
    key = ((last or first) | 1) + 1 + bool(note.cues)
    note.text = redact(note.text)
    row = (key, *(getattr(note, name) for name in _FIELDS), digest)
    run("INSERT INTO notes VALUES(?,?,?,?,?,?,?,?,?,?)", row)
    topic = "" if note.topic in ("always", "note") else note.topic
    main = terms.for_index(" , ".join([topic, *(note.cues or [note.text])]))
    rest = terms.for_index(note.text) if note.cues else related.words(main)
    for number, text in enumerate((rest, main), 2 * key):
        if searchable and text:
            run("INSERT INTO words(rowid, text) VALUES(?, ?)", (number, text))


def in_scopes(connection: Connection, query: str, scopes: list[str]) -> list[tuple[str, ...]]:
    """Run a query whose `{}` stands for the list of scopes."""
    return connection.execute(query.format(",".join("?" * len(scopes))), scopes).fetchall()


def note_at(connection: Connection, key: int) -> Json:
    row = connection.execute(
        f"SELECT {', '.join(_FIELDS)} FROM notes WHERE key=?", (key,)
    ).fetchone()
    return {"kind": "note", **dict(zip(_FIELDS, row)), "always": bool(row[-1])}


def hidden_turns() -> set[str]:
    if not refresh():
        return set()
    with db.Open(NAME, wait=30) as connection:
        return {turn for (turn,) in connection.execute("SELECT turn FROM hidden")}
