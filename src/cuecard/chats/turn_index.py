"""Keeping a project's index of past turns in step with its chat files."""

from __future__ import annotations

import os

from cuecard.base import clock, files
from cuecard.base.digest import safe_name
from cuecard.base.limits import MB
from cuecard.base.record import Record
from cuecard.chats import chat_files, turn_keys
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.search import db, terms
from cuecard.store import layout, locks, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.model.erasures import Erasure
    from cuecard.model.turns import Turn


_PASSAGE_CHARS = 700  # Words within one passage are likelier to be about one thing.
_BATCH_BYTES = 8 * MB  # A transaction is held in memory.
_MERGED_AT_ONCE_BYTES = 50 * MB  # A larger index takes seconds, and is left to the worker.
_UNMERGED = ".unmerged"
_MERGED_PAGES = 500  # At most, after each batch.
_TABLES = (
    "TABLE IF NOT EXISTS chats(number INTEGER PRIMARY KEY, file UNIQUE, inode, offset, session,"
    " host, turns, at)",
    "TABLE IF NOT EXISTS turns(key INTEGER PRIMARY KEY, id UNIQUE, date, branch, passages,"
    " user, reply, trace, ending, is_rewound)",
    "TABLE IF NOT EXISTS totals(chats, turns)",
    f"VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content='', columnsize=0, {db.TOKENIZER})",
)


class _Outdated(Exception):
    """A chat file was erased or rewritten, which only a rebuild can follow."""


class _Unindexed(Record):
    """The part of a chat file from an offset on."""

    path: str
    inode: str
    offset: int


def refresh(tags: list[str]) -> None:
    """Index what is new in these tags' chats, under the first tag."""
    name = tags[0]
    stored = chat_files.paths_of(tags)
    if not db.has_fts5() or not (stored or db.exists(name)):
        return
    root.prepare()
    with locks.lane("index-" + safe_name(name), wait=600):
        try:
            db.again_if_discarded(name, lambda: _catch_up(name, stored))
        except _Outdated:
            db.discard(name)
            _catch_up(name, stored)


def latest_chats(name: str, most: int) -> list[str]:
    """Return the paths of the chats with the latest turns. A file's own date may be an import's."""
    if not db.is_built(name):
        return []
    with db.Open(name, wait=db.LONG_WAIT) as connection:
        query = "SELECT file FROM chats WHERE turns ORDER BY at > ?, at DESC LIMIT ?"
        rows = connection.execute(query, (clock.horizon(), most))
        return [layout.CHATS.path(*file.split("/")) for (file,) in rows]


def _lineages(erasure: Erasure) -> dict[str, list[str]]:
    """Return the tags of each project that is losing a turn."""
    changed = {os.path.basename(os.path.dirname(path)) for path in erasure.chat_files}
    lineages = {tag: [tag] for tag in changed}
    lineages |= {tag: project.tags for tag, project in projects.known().items()}
    return {tag: tags for tag, tags in lineages.items() if not changed.isdisjoint(tags)}


def take_out(erasure: Erasure) -> None:
    """Take whole chats out of the indexes. What is left of them is added again afterwards."""
    for tag in filter(db.exists, _lineages(erasure).keys() - erasure.projects):
        with locks.lane("index-" + safe_name(tag), wait=600):
            try:
                with db.Open(tag, write=True, wait=db.LONG_WAIT) as connection:
                    for path in filter(os.path.exists, erasure.chat_files):
                        _remove_chat(connection, path)
                    _count(connection)
                files.write(db.path(tag) + _UNMERGED, "")
            except (_Outdated, db.IndexFault):
                db.discard(tag)


def _remove_chat(connection: Connection, path: str) -> None:
    run = connection.execute
    found = run(
        "SELECT number, inode, offset FROM chats WHERE file=?", (_file_key(path),)
    ).fetchone()
    if not found:
        return
    number, inode, end = found
    bounds = (turn_keys.of_turn(number, 0), turn_keys.of_turn(number + 1, 0) - 1)
    keys = dict(run("SELECT id, key FROM turns WHERE key BETWEEN ? AND ?", bounds).fetchall())
    used = dict.fromkeys(keys, 0)
    for offset, line in chat_files.at(path).lines():
        if offset > end:
            break
        if inode != files.stamp(path).partition(":")[0] or line.id not in keys:
            raise _Outdated
        for row in _rows(line, keys[line.id], used[line.id]):
            run("INSERT INTO words(words, rowid, text) VALUES('delete', ?, ?)", row)
            used[line.id] += 1
    run("DELETE FROM turns WHERE key BETWEEN ? AND ?", bounds)
    run("DELETE FROM chats WHERE number=?", (number,))


def erase(erasure: Erasure) -> None:
    db.sweep()
    for tag in erasure.projects | projects.superseded():
        db.discard(tag)
    for tag, lineage in _lineages(erasure).items():
        if any(map(os.path.exists, erasure.chat_files)) or not db.exists(tag):
            refresh(lineage)
        if erasure.purge or files.size(db.path(tag)) < _MERGED_AT_ONCE_BYTES:
            merge(tag)


def holds_erased_words(tag: str) -> bool:
    """A deleted word is no longer found, but stays in the file until its parts are merged."""
    return os.path.exists(db.path(tag) + _UNMERGED)


def merge(tag: str) -> None:
    if not holds_erased_words(tag):
        return
    with locks.lane("index-" + safe_name(tag), wait=600):
        if db.exists(tag):
            with db.Open(tag, write=True, wait=db.LONG_WAIT) as connection:
                db.merge_words(connection)
        files.remove(db.path(tag) + _UNMERGED)


def _catch_up(name: str, stored: list[str]) -> None:
    with db.Open(name, write=True, wait=db.LONG_WAIT) as connection:
        for table in _TABLES:
            connection.execute("CREATE " + table)
        behind = _unindexed(connection, stored)
    while behind:
        with db.Open(name, write=True, wait=db.LONG_WAIT) as connection:
            _add_batch(connection, behind)
            _merge_small_parts(connection)


def _merge_small_parts(connection: Connection) -> None:
    """Each commit adds a part that every lookup must visit, and SQLite lets sixteen pile up."""
    command = "INSERT INTO words(words, rank) VALUES(?, ?)"
    connection.execute(command, ("usermerge", 2))
    connection.execute(command, ("merge", _MERGED_PAGES))


def _unindexed(connection: Connection, stored: list[str]) -> list[_Unindexed]:
    known = {row[0]: row[1:] for row in connection.execute("SELECT file, inode, offset FROM chats")}
    behind = []
    for path in stored:
        inode, size, _ = (files.stamp(path) or "0:0:0").split(":")
        indexed_inode, offset = known.pop(_file_key(path), (inode, 0))
        if indexed_inode != inode or offset > int(size):
            raise _Outdated
        if offset < int(size):
            behind.append(_Unindexed(path=path, inode=inode, offset=offset))
    if known:
        raise _Outdated
    return behind


def _file_key(path: str) -> str:
    return "/".join(path.split(os.sep)[-2:])


def _add_batch(connection: Connection, behind: list[_Unindexed]) -> None:
    """Index from the front of `behind`, until the batch is full."""
    run = connection.execute
    room = _BATCH_BYTES
    horizon = clock.horizon()
    gone = Tombstones()  # A backup may have put a file back, which the worker is yet to see.
    while behind and room > 0:
        part = behind.pop(0)
        chat = chat_files.at(part.path)
        file_key = _file_key(part.path)
        run(
            "INSERT OR IGNORE INTO chats VALUES(NULL,?,?,0,?,?,0,'')",
            (file_key, part.inode, chat.session, chat.host),
        )
        query = "SELECT number, turns, at FROM chats WHERE file=?"
        number, turns, at = run(query, (file_key,)).fetchone()
        offset = part.offset
        for offset, line in chat.lines(part.offset):
            if gone.cover(chat.session, line.id):
                continue
            if _add_line(connection, line, turn_keys.of_turn(number, turns)):
                turns += 1
                if not line.at <= at <= horizon:
                    at = line.at
            if offset - part.offset > room:
                behind.insert(0, part.replace(offset=offset))
                break
        room -= offset - part.offset
        run("UPDATE chats SET offset=?, turns=?, at=? WHERE number=?", (offset, turns, at, number))
    _count(connection)


def _count(connection: Connection) -> None:
    connection.execute("DELETE FROM totals")
    connection.execute("INSERT INTO totals SELECT count(*), sum(turns) FROM chats")


def _rows(line: Turn, key: int, used: int) -> list[tuple[int, str]]:
    """Return a line's passages with their rows, after the `used` ones of its turn."""
    asked = _passages(line.user)
    rest = _passages("".join(text + "\n" for text in line.replies + line.trace))
    return [
        (turn_keys.of_passage(key, used + place, by_user=place < len(asked)), terms.for_index(text))
        for place, text in enumerate((asked + rest)[: turn_keys.MOST_PASSAGES - used])
    ]


def _add_line(connection: Connection, line: Turn, next_key: int) -> bool:
    """Index a line, and say whether it opened a turn."""
    run = connection.execute
    found = run("SELECT key, passages, trace FROM turns WHERE id=?", (line.id,)).fetchone()
    key, used, traced = found or (next_key, 0, "")
    known_steps = traced.split("\n")  # A run comes again once its outcome is known.
    trace = "".join(step + "\n" for step in line.trace if step not in known_steps)
    passages = _rows(line, key, used)
    connection.executemany("INSERT INTO words(rowid, text) VALUES(?, ?)", passages)
    # `reply` holds the narration, and `ending` the last message, which is the conclusion.
    earlier = "".join(text + "\n" for text in line.replies[:-1])
    ending = line.replies[-1] if line.replies else ""
    if found:
        run(
            "UPDATE turns SET passages=passages+?, reply=reply||?, trace=trace||?,"
            " ending=coalesce(nullif(?, ''), ending) WHERE key=?",
            (len(passages), earlier, trace, ending, key),
        )
    else:
        facts = (key, line.id, line.at, line.branch, len(passages))
        texts = (line.user, earlier, trace, ending)
        run("INSERT INTO turns VALUES(?,?,?,?,?,?,?,?,?,0)", (*facts, *texts))
    if line.fate:
        run("UPDATE turns SET is_rewound=? WHERE key=?", (line.is_rewound, key))
    return not found


def _passages(text: str) -> list[str]:
    """Cut text at a line's end if there is one near, else a sentence's, else a word's."""
    found = []
    start = 0
    while len(text) - start > _PASSAGE_CHARS:
        earliest = start + _PASSAGE_CHARS // 2
        latest = start + _PASSAGE_CHARS
        breaks = (text.rfind(mark, earliest, latest) for mark in ("\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), latest)
        found.append(text[start:end])
        start = end
    if start < len(text):
        found.append(text[start:])
    return found
