"""Writing the note index from MEMORY.md, the summary and the journal."""

from __future__ import annotations

import hashlib

from cuecard.base import files, jsontext
from cuecard.base.redact import redact
from cuecard.notes import form, history, markdown, ownership, scoping, summary
from cuecard.notes.index import note_keys, opening_table, tables, trigger_writing
from cuecard.search import db, terms
from cuecard.store import layout, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.model.changes import Change
    from cuecard.model.notes import Note
    from cuecard.notes.history import Removal
    from cuecard.notes.sayings import Hidden
    from cuecard.notes.skimming import Entry


_TABLES = (
    "notes(key INTEGER PRIMARY KEY, id, text, scope, note, digest)",
    "triggers(digest, kind, key, entry)",
    "scopes(number INTEGER PRIMARY KEY, name UNIQUE, notes)",
    "hidden(turn, text, PRIMARY KEY(turn, text)) WITHOUT ROWID",
    "source(stamp)",
)
# With it, comparing and counting the notes reads none of their text.
_DIGESTS = "digests ON notes(scope, digest)"
_WORTH_MERGING = 100  # New notes.


def rebuild(name: str, wait: float) -> None:
    root.prepare()
    source = tables.sources_stamp()  # Before reading, so that an edit meanwhile shows.
    typed = markdown.lines_of(files.read_typed(layout.NOTES.path()))
    notes = markdown.skim(typed)
    lines = summary.scoped_lines(notes, scoping.assign(notes))
    changes = history.read_except({note.id for note in notes if note.standing != "rule"})
    hidden = _hidden(typed, notes, history.gone(changes, notes))
    rules = [markdown.whole(note) for note in notes if note.standing == "rule"]
    in_use = {_digest(typed, note): note for note in notes if note.standing != "unconfirmed"}
    with db.Open(name, write=True, wait=wait) as connection:
        for table in _TABLES:
            connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        connection.execute(f"CREATE INDEX IF NOT EXISTS {_DIGESTS}")
        _store_notes(connection, in_use)
        opening_table.write(
            list(map(form.masked, _by_rank(rules, changes))),
            [(scope, redact(line)) for scope, line in lines],
        )
        opening_table.write_hidden(list(hidden))
        trigger_writing.write(_trigger_rows(connection, list(in_use)), rules, source)
        _fill(connection, "hidden", [(turn, text) for turn in hidden for text in set(hidden[turn])])
        _fill(connection, "source", [(source,)])


def _hidden(lines: list[str], notes: list[Entry], removals: list[Removal]) -> Hidden:
    """Only a note that cites a superseded one's turn matters here, so no other is read whole."""
    turns = {turn for one in removals if one.op == "supersede" for turn in one.note.turns}

    def may_cite(note: Entry) -> bool:
        return not turns.isdisjoint("".join(markdown.typed_lines(lines, note)).split('"'))

    citing = filter(may_cite, notes if turns else [])
    return history.hidden(removals, list(map(markdown.whole, citing)))


def _by_rank(rules: list[Note], changes: list[Change]) -> list[Note]:
    own = ownership.users_own(rules, changes)

    def rank(rule: Note) -> tuple[bool, int, str, int]:
        repeats = 0 if rule.id in own else rule.times or max(1, len(rule.turns))
        return rule.id in own, repeats, rule.date, rule.span[0]

    return sorted(rules, key=rank, reverse=True)


def _fill(connection: Connection, table: str, values: list[tuple[str, ...]]) -> None:
    connection.execute(f"DELETE FROM {table}")
    for row in values:
        connection.execute(f"INSERT INTO {table} VALUES({','.join('?' * len(row))})", row)


def _digest(lines: list[str], note: Entry) -> str:
    """All that is stored of a note comes from its own lines, but for its id and its scope."""
    text = "\n".join([note.id, note.scope, *markdown.typed_lines(lines, note)])
    # On megabytes, this is twice as quick as our `sha`.
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def _trigger_rows(connection: Connection, digests: list[str]) -> list[trigger_writing.Row]:
    """Return those of the last note in the file first."""
    by_digest: dict[str, list[trigger_writing.Row]] = {}
    query = "SELECT digest, kind, key, entry FROM triggers ORDER BY rowid"
    for digest, kind, key, entry in connection.execute(query):
        by_digest.setdefault(digest, []).append((kind, key, entry))
    return [row for digest in reversed(digests) for row in by_digest.get(digest, [])]


def _store_notes(connection: Connection, by_digest: dict[str, Entry]) -> None:
    """Change only the notes that differ, as indexing thousands takes seconds."""
    run = connection.execute
    searchable = db.has_fts5()
    if searchable and not db.has_table(connection, "words"):
        run(f"CREATE VIRTUAL TABLE words USING fts5(text, columnsize=0, {db.TOKENIZER})")
        run("DELETE FROM notes")
        run("DELETE FROM triggers")
    new = dict(by_digest)
    has_deleted = False
    for key, digest in run("SELECT key, digest FROM notes").fetchall():
        if not new.pop(digest, None):
            has_deleted = True
            run("DELETE FROM notes WHERE key=?", (key,))
            if searchable:
                run("DELETE FROM words WHERE rowid IN (?, ?)", note_keys.rows_of(key))
    if has_deleted:
        run("DELETE FROM triggers WHERE digest NOT IN (SELECT digest FROM notes)")
    for digest, note in new.items():
        _insert(connection, markdown.whole(note), digest, searchable=searchable)
    if searchable and len(new) > _WORTH_MERGING:
        db.merge_words(connection)
    run("UPDATE scopes SET notes=0")
    for total, scope in run("SELECT count(*), scope FROM notes GROUP BY scope").fetchall():
        run("UPDATE scopes SET notes=? WHERE name=?", (total, scope))
    run("DELETE FROM scopes WHERE notes=0")


def _next_key(connection: Connection, note: Note) -> int:
    run = connection.execute
    run("INSERT OR IGNORE INTO scopes(name) VALUES(?)", (note.scope,))
    (scope,) = run("SELECT number FROM scopes WHERE name=?", (note.scope,)).fetchone()
    bounds = note_keys.bounds(scope)
    (last,) = run("SELECT max(key) FROM notes WHERE key BETWEEN ? AND ?", bounds).fetchone()
    return note_keys.after(last or bounds[0], has_cues=bool(note.cues))


def _insert(connection: Connection, note: Note, digest: str, *, searchable: bool) -> None:
    key = _next_key(connection, note)
    safe = form.masked(note)
    columns = (key, note.id, safe.text, note.scope, jsontext.dumps(safe.to_json()), digest)
    connection.execute("INSERT INTO notes VALUES(?,?,?,?,?,?)", columns)
    for trigger in trigger_writing.rows_of(note):
        connection.execute("INSERT INTO triggers VALUES(?,?,?,?)", (digest, *trigger))
    topic = "" if note.topic == markdown.NO_TOPIC else note.topic
    main = terms.for_index(" , ".join([topic, *(note.cues or [safe.text])]))
    other = terms.for_index(safe.text) if note.cues else ""
    for row, words in zip(note_keys.rows_of(key), (other, main)):
        if searchable and words:
            connection.execute("INSERT INTO words(rowid, text) VALUES(?, ?)", (row, words))
