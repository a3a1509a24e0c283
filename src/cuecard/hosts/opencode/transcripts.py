"""OpenCode's chats, read from its SQLite file. An offset is a time in milliseconds."""

from __future__ import annotations

import glob
import os
import time
from contextlib import closing

from cuecard.base import clock, jsontext, process
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_dict, first_str
from cuecard.base.text import unique
from cuecard.hosts import opencode, tool_calls, turn_building
from cuecard.hosts.host import Origin
from cuecard.hosts.opencode import commands
from cuecard.hosts.turn_building import Call, Row, RowFacts
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts
    from cuecard.model.turns import Turn

# A subagent's chat has a parent.
_CHATS = "SELECT id, directory FROM session WHERE parent_id IS NULL AND ?1 IN ('', id)"
# Only a chat's last messages change, or are taken back.
_STAMP = """
    SELECT count(*), max(time_updated) FROM part WHERE message_id IN (
        SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 50
    )
"""
_MESSAGES_UP_TO = """
    SELECT time_created, data FROM message
    WHERE session_id = ? AND time_created <= ? ORDER BY time_created DESC
"""
_PARTS = """
    SELECT message.id, message.time_created, message.data, part.time_created, part.data
    FROM message JOIN part ON part.message_id = message.id
    WHERE message.session_id = ? AND message.time_created >= ?
    ORDER BY message.time_created, message.id, part.id
"""


def _query(path: str, sql: str, *values: object) -> Iterator[Any]:
    import sqlite3
    from pathlib import Path

    if not os.path.isfile(path):
        return
    try:
        with closing(sqlite3.connect(Path(path).absolute().as_uri() + "?mode=ro", uri=True)) as db:
            yield from db.execute(sql, values)
    except sqlite3.Error as error:
        raise CuecardError(f"{path}: OpenCode's database cannot be read: {error}") from error


def _split(source: str) -> tuple[str, str]:
    path, _, session = source.rpartition("#")
    return path, session


def _sources(path: str, session: str = "") -> list[str]:
    chats = _query(path, _CHATS, session)
    return [
        opencode.source_of(path, chat)
        for chat, folder in chats
        if process.SCRATCH_PREFIX not in folder
    ]


class _Reader:
    deletes_rewound = True

    def find(self, session: str = "") -> list[str]:
        # Builds from outside its release channels each have a database of their own.
        others = glob.glob(os.path.join(glob.escape(opencode.data_folder()), "opencode*.db"))
        databases = unique([opencode.database(), *sorted(others)])
        return [source for path in databases for source in _sources(path, session)]

    def chats_in(self, path: str) -> list[str]:
        return _sources(path) if path.endswith(".db") else []

    def identify(self, source: str) -> Origin | None:
        path, session = _split(source)
        if not path.endswith(".db"):
            return None
        found = [
            Origin(session=chat, workspace=folder) for chat, folder in _query(path, _CHATS, session)
        ]
        return found[0] if found else None

    def stamp(self, source: str) -> str:
        path, session = _split(source)
        return "".join(f"{parts} {last}" for parts, last in _query(path, _STAMP, session) if parts)

    def end(self, source: str) -> int:
        return int(time.time() * 1000)

    def anchor(self, source: str, offset: int) -> str:
        return ""

    def turns(self, source: str, offset: int = 0) -> Iterator[Turn]:
        # A turn that an answer began needs the prompt before it.
        built = _turns_since(source, _last_prompt_time(source, offset))
        return (turn for turn in built if turn.offset >= offset)

    def rewound(self, source: str, offset: int = 0) -> list[range]:
        return []


def _turns_since(source: str, since: int) -> Iterator[Turn]:
    return turn_building.build(_rows(source, since), _read, _facts, _key)


def _last_prompt_time(source: str, offset: int) -> int:
    """Return when the last message came that opened a turn, up to an offset."""
    path, session = _split(source)
    for created, message in _query(path, _MESSAGES_UP_TO, session, offset):
        if jsontext.object_in(message).get("role") == "user":
            first = next(_turns_since(source, created), None)
            if first and first.offset == created:
                return first.offset
    return 0


def _rows(source: str, since: int) -> Iterator[tuple[int, Json]]:
    path, session = _split(source)
    workspace = "".join(folder or "" for _, folder in _query(path, _CHATS, session))
    for key, began, message, created, part in _query(path, _PARTS, session, since):
        about = jsontext.object_in(message)
        at = began if about.get("role") == "user" else created
        yield (
            at,
            {
                **about,
                "key": key,
                "at": at,
                "workspace": workspace,
                "part": jsontext.object_in(part),
            },
        )


def _read(row: Json) -> Row:
    part = row["part"]
    if part.get("synthetic") or part.get("ignored") or row.get("summary") is True:
        return Row()
    if part.get("type") == "tool":
        return _tool(part)
    if part.get("type") != "text":
        return Row()
    if row.get("role") == "user":
        return Row(prompt=_typed(part, row["workspace"]), model=_model(as_dict(row.get("model"))))
    return Row(reply=first_str(part, "text"), model=_model(row))


def _typed(part: Json, workspace: str) -> str:
    """Our shim notes on a command's template what the user typed for it."""
    command = first_str(as_dict(part.get("metadata")), "cuecardTyped")
    return command or commands.as_typed(first_str(part, "text"), workspace)


def _model(about: Json) -> str:
    provider = first_str(about, "providerID")
    return f"{provider}/{first_str(about, 'modelID')}" if provider else ""


def _tool(part: Json) -> Row:
    state = as_dict(part.get("state"))
    details = as_dict(state.get("metadata"))
    run = ToolRun(id=first_str(part, "callID"))
    if state.get("status") == "error":
        tool_calls.fail(run, first_str(state, "error"))
    elif state.get("status") == "completed":
        run.outcome = "unknown" if part.get("tool") == "bash" else "ok"  # Killed, it has no code.
        tool_calls.finish(run, details.get("exit"), first_str(details, "output"))
    tool = first_str(part, "tool")
    # A server's tool is named SERVER_TOOL.
    if "_" in tool and tool != "apply_patch":
        tool = "mcp"
    call = Call(id=run.id, tool=tool, arguments=as_dict(state.get("input")))
    return Row(calls=[call], results=[run], outputs={run.id: first_str(state, "output")})


def _key(row: Json) -> str:
    return first_str(row, "key") if row.get("role") == "user" else ""


def _facts(row: Json) -> RowFacts:
    return RowFacts(at=clock.iso(row["at"] / 1000), row=_key(row))


READER: Transcripts = _Reader()
