"""Keeping a project's index of past turns in step with its chat files."""

from __future__ import annotations

import os
from sqlite3 import Connection
from typing import TYPE_CHECKING

from cuecard.core import files, locks, store
from cuecard.core.digest import safe_name
from cuecard.core.jsontext import as_str, strings
from cuecard.memory import chats, db, terms
from cuecard.memory.turn_search import CHAT_SHIFT, TURN_SHIFT

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_PASSAGE_CHARS = 700
_BATCH_BYTES = 8 << 20
_WAIT = 30
_TABLES = (
    "TABLE IF NOT EXISTS chats(number INTEGER PRIMARY KEY, file UNIQUE, inode, offset, session,"
    " host, turns)",
    "TABLE IF NOT EXISTS turns(key INTEGER PRIMARY KEY, id UNIQUE, date, branch, passages,"
    " user, reply, trace)",
    "TABLE IF NOT EXISTS totals(chats, turns)",
    f"VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content='', columnsize=0, {db.TOKENIZER})",
)


class _Outdated(Exception):
    """A chat file was erased or rewritten, which only a rebuild can follow."""


def refresh(tags: list[str]) -> None:
    """Index what is new in these tags' chats, under the first tag."""
    paths = chats.paths_of(tags)
    if not db.has_fts5() or not (paths or os.path.exists(db.path(tags[0]))):
        return
    store.prepare()
    with locks.lane("index-" + safe_name(tags[0]), wait=600):
        try:
            _catch_up(tags[0], paths)
        except _Outdated:
            db.discard(tags[0])
            _catch_up(tags[0], paths)
        except db.IndexFault:
            if os.path.exists(db.path(tags[0])):
                raise  # It was busy or could not be written, which deleting would not mend.
            _catch_up(tags[0], paths)


def _catch_up(name: str, paths: list[str]) -> None:
    with db.Open(name, write=True, wait=_WAIT) as connection:
        for table in _TABLES:
            connection.execute("CREATE " + table)
        known = {
            row[0]: row[1:] for row in connection.execute("SELECT file, inode, offset FROM chats")
        }
    behind = []
    for path in paths:
        inode, size, _ = (files.stamp(path) or "0:0:0").split(":")
        was, offset = known.pop(_file_key(path), (inode, 0))
        if was != inode or offset > int(size):
            raise _Outdated
        if offset < int(size):
            behind.append((path, inode, offset))
    if known:
        raise _Outdated
    while behind:
        with db.Open(name, write=True, wait=_WAIT) as connection:
            _add_batch(connection, behind)


def _file_key(path: str) -> str:
    return "/".join(path.split(os.sep)[-2:])


def _add_batch(connection: Connection, behind: list[tuple[str, str, int]]) -> None:
    """Index from the front of `behind`, in a transaction small enough for little memory."""
    run, room = connection.execute, _BATCH_BYTES
    while behind and room > 0:
        path, inode, start = behind.pop(0)
        chat, key, offset = chats.at(path), _file_key(path), start
        run(
            "INSERT OR IGNORE INTO chats VALUES(NULL,?,?,0,?,?,0)",
            (key, inode, chat.session, chat.host),
        )
        number, turns = run("SELECT number, turns FROM chats WHERE file=?", (key,)).fetchone()
        for offset, line in chat.lines(start):
            turns += _add_line(connection, line, (number << CHAT_SHIFT - TURN_SHIFT) + turns)

            if offset - start > room:
                behind.insert(0, (path, inode, offset))
                break
        room -= offset - start
        run("UPDATE chats SET offset=?, turns=? WHERE number=?", (offset, turns, number))
    run("DELETE FROM totals")
    run("INSERT INTO totals SELECT count(*), sum(turns) FROM chats")


def _add_line(connection: Connection, line: Json, next_key: int) -> bool:
    """Index a line, and say whether it opened a turn."""
    run = connection.execute
    user = as_str(line.get("user"))
    reply, trace = ("".join(p + "\n" for p in strings(line.get(k))) for k in ("replies", "trace"))
    found = run("SELECT key, passages FROM turns WHERE id=?", (line["id"],)).fetchone()
    key, used = found or (next_key, 0)
    # The last bit of a passage's row says whether the user wrote it.
    passages = [(1, p) for p in _passages(user)] + [(0, p) for p in _passages(reply + trace)]
    passages = passages[: (1 << TURN_SHIFT - 1) - used]
    connection.executemany(
        "INSERT INTO words(rowid, text) VALUES(?, ?)",
        [
            ((key << TURN_SHIFT) + 2 * place + by_user, terms.for_index(text))
            for place, (by_user, text) in enumerate(passages, used)
        ],
    )
    if found:
        run(
            "UPDATE turns SET passages=passages+?, reply=reply||?, trace=trace||? WHERE key=?",
            (len(passages), reply, trace, key),
        )
    else:
        date, branch = as_str(line.get("at")), as_str(line.get("branch"))
        row = (key, line["id"], date, branch, len(passages), user, reply, trace)
        run("INSERT INTO turns VALUES(?,?,?,?,?,?,?,?)", row)
    return not found


def _passages(text: str) -> list[str]:
    found, start = [], 0
    while len(text) - start > _PASSAGE_CHARS:
        window = (start + _PASSAGE_CHARS // 2, start + _PASSAGE_CHARS)
        breaks = (text.rfind(mark, *window) for mark in ("\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), window[1])
        found.append(text[start:end])
        start = end
    return [*found, text[start:]] if start < len(text) else found
