"""Chats as the page shows them."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.text import clip, one_line
from cuecard.chats import chat_files, tool_runs
from cuecard.model.turns import Turn
from cuecard.notes.index import note_index
from cuecard.recall import evidence
from cuecard.userdata import forget
from cuecard.viewer import notes
from cuecard.viewer.requests import Request

_ROW_CHARS = 200
_CHARS_BEFORE_MATCH = 60
_TURN_TIME = re.compile(rb'"at":"([^"]*)"')  # Within a text, each quote has a backslash before it.


@functools.lru_cache(maxsize=20_000)
def _last_time(path: str, stamp: str) -> bytes:
    """A file's own time is that of its import, and parsing every chat would take seconds."""
    return max(_TURN_TIME.findall(files.read_bytes(path)), default=b"")


def _newest_first(paths: list[str]) -> list[str]:
    return sorted(paths, key=lambda path: _last_time(path, files.stamp(path)), reverse=True)


def listing(request: Request) -> Json:
    stored = _newest_first(chat_files.paths_of(request.project.tags))
    if not request.words:
        return request.page(stored, _chat_row)
    found = sorted(_holding(request, stored), key=lambda row: row["date"], reverse=True)
    return request.page(found, dict)


def _holding(request: Request, paths: list[str]) -> Iterator[Json]:
    """Find every turn that holds each word. The index knows only whole ones, and only ranks."""
    hidden = note_index.hidden()
    words = request.roots
    as_stored = [jsontext.dumps(word)[1:-1] for word in words]
    for path in paths:
        whole = files.read_bytes(path).decode("utf-8", "replace").lower()
        if not all(word in whole for word in as_stored):
            continue
        chat = chat_files.at(path)
        for turn in evidence.visible(chat.turns(), hidden):
            text = " → ".join([turn.user, *turn.replies, *turn.trace])
            searched = f"{text} {turn.id}".lower()
            if all(word in searched for word in words):
                start = max(0, text.lower().find(words[0]) - _CHARS_BEFORE_MATCH)
                yield {
                    "id": turn.id,
                    "text": _excerpt(text, start),
                    "host": chat.host,
                    "date": turn.at,
                }


def _excerpt(text: str, start: int) -> str:
    excerpt = clip(one_line(text[start : start + 2 * _ROW_CHARS]), _ROW_CHARS)
    return f"…{excerpt}" if start else excerpt


def _chat_row(path: str) -> Json:
    chat = chat_files.at(path)
    visible = evidence.visible_turns(chat)
    row = {"id": chat.session, "host": chat.host, "turns": len(visible)}
    if not visible:
        return {**row, "text": "", "date": ""}
    first = next((turn.user for turn in visible if turn.user), "")
    return {**row, "text": clip(first, _ROW_CHARS), "date": max(turn.at for turn in visible)}


def turns(request: Request) -> list[Json]:
    found = chat_files.find(request.text("id"))
    if not found:
        raise CuecardError("that chat is gone")
    return list(map(_turn_row, evidence.visible_turns(found[0])))


def _turn_row(turn: Turn) -> Json:
    steps = [tool_runs.describe(run) for run in turn.runs] or turn.trace
    said = {"user": turn.user, "replies": turn.replies, "trace": steps}
    return {"id": turn.id, "at": turn.at, "branch": turn.branch, **said}


def notes_at_stake(request: Request) -> list[Json]:
    return list(map(notes.row, forget.notes_going_with(forget.of_chat(request.text("id")))))
