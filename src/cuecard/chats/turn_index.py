"""Keeping a project's index of past turns in step with its chat files."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.digest import safe_name
from cuecard.base.limits import MB
from cuecard.base.record import Record
from cuecard.chats import chat_files, turn_keys
from cuecard.config import projects
from cuecard.search import db, terms
from cuecard.store import layout, locks, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

    from cuecard.model import Erasure, Turn


_PASSAGE_CHARS = 700  # Words within one passage are likelier to be about one thing.
_BATCH_BYTES = 8 * MB  # A transaction is held in memory.
_TABLES = (
    "TABLE IF NOT EXISTS chats(number INTEGER PRIMARY KEY, file UNIQUE, inode, offset, session,"
    " host, turns, at)",
    "TABLE IF NOT EXISTS turns(key INTEGER PRIMARY KEY, id UNIQUE, date, branch, passages,"
    " user, reply, trace, ending)",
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
    if not db.exists(name):
        return []
    with db.Open(name, wait=db.LONG_WAIT) as connection:
        rows = connection.execute("SELECT file FROM chats ORDER BY at DESC LIMIT ?", (most,))
        return [layout.CHATS.path(*file.split("/")) for (file,) in rows]


def erase(erasure: Erasure) -> None:
    """Index again each project that has lost a turn."""
    changed = {os.path.basename(os.path.dirname(path)) for path in erasure.chat_files}
    lineages = {tag: [tag] for tag in changed}
    lineages |= {tag: project.tags for tag, project in projects.known().items()}
    for tag, lineage in lineages.items():
        if not changed.isdisjoint(lineage):
            db.discard(tag)
            refresh(lineage)
    for tag in erasure.projects:
        db.discard(tag)


def _catch_up(name: str, stored: list[str]) -> None:
    with db.Open(name, write=True, wait=db.LONG_WAIT) as connection:
        for table in _TABLES:
            connection.execute("CREATE " + table)
        behind = _unindexed(connection, stored)
    while behind:
        with db.Open(name, write=True, wait=db.LONG_WAIT) as connection:
            _add_batch(connection, behind)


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
    while behind and room > 0:
        part = behind.pop(0)
        chat = chat_files.at(part.path)
        file_key = _file_key(part.path)
        run(
            "INSERT OR IGNORE INTO chats VALUES(NULL,?,?,0,?,?,0,'')",
            (file_key, part.inode, chat.session, chat.host),
        )
        number, turns = run("SELECT number, turns FROM chats WHERE file=?", (file_key,)).fetchone()
        offset = part.offset
        for offset, line in chat.lines(part.offset):
            if _add_line(connection, line, turn_keys.of_turn(number, turns)):
                turns += 1
                run("UPDATE chats SET at=max(at, ?) WHERE number=?", (line.at, number))
            if offset - part.offset > room:
                behind.insert(0, part.replace(offset=offset))
                break
        room -= offset - part.offset
        run("UPDATE chats SET offset=?, turns=? WHERE number=?", (offset, turns, number))
    run("DELETE FROM totals")
    run("INSERT INTO totals SELECT count(*), sum(turns) FROM chats")


def _add_line(connection: Connection, line: Turn, next_key: int) -> bool:
    """Index a line, and say whether it opened a turn."""
    run = connection.execute
    reply = "".join(text + "\n" for text in line.replies)
    trace = "".join(step + "\n" for step in line.trace)
    found = run("SELECT key, passages FROM turns WHERE id=?", (line.id,)).fetchone()
    key, used = found or (next_key, 0)
    asked = _passages(line.user)
    passages = (asked + _passages(reply + trace))[: turn_keys.MOST_PASSAGES - used]
    for place, text in enumerate(passages):
        row = turn_keys.of_passage(key, used + place, by_user=place < len(asked))
        run("INSERT INTO words(rowid, text) VALUES(?, ?)", (row, terms.for_index(text)))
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
        run("INSERT INTO turns VALUES(?,?,?,?,?,?,?,?,?)", (*facts, *texts))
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
