"""Chats as the page shows them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.text import clip, one_line
from cuecard.chats import chat_files, tool_runs
from cuecard.model.turns import Turn
from cuecard.notes import sayings
from cuecard.notes.index import note_index
from cuecard.recall import evidence, searching
from cuecard.userdata import forget
from cuecard.viewer import notes
from cuecard.viewer.requests import MOST_HITS, Request

_ROW_CHARS = 200
_CHARS_BEFORE_MATCH = 60


def listing(request: Request) -> Json:
    stored = sorted(chat_files.paths_of(request.project.tags), key=files.modified, reverse=True)
    if not request.words:
        return request.page(stored, _chat_row)
    found = {row["id"]: row for row in itertools.islice(_holding(request, stored), MOST_HITS)}
    for hit in searching.search(request.text("q"), request.project, MOST_HITS):
        if hit.kind == "turn":
            found.setdefault(hit.id, {**hit.to_json(), "text": clip(hit.text, _ROW_CHARS)})
    return request.page(list(found.values()), dict)


def _holding(request: Request, paths: list[str]) -> Iterator[Json]:
    """Find the turns that hold each word as typed. The index knows only whole ones."""
    hidden = note_index.hidden()
    as_stored = [jsontext.dumps(word)[1:-1] for word in request.words]
    for path in paths:
        whole = files.read_bytes(path).decode("utf-8", "replace").lower()
        if not all(word in whole for word in as_stored):
            continue
        chat = chat_files.at(path)
        for stored in reversed(evidence.redacted_turns(chat)):
            turn = sayings.turn_without(stored, hidden.get(stored.id, []))
            text = one_line(" ".join([turn.user, *turn.replies, turn.id])) if turn else ""
            if request.is_found_in(text):
                start = max(0, text.lower().find(request.words[0]) - _CHARS_BEFORE_MATCH)
                shown = "…" * bool(start) + clip(text[start:].removesuffix(stored.id), _ROW_CHARS)
                yield {"id": stored.id, "text": shown, "host": chat.host, "date": stored.at}


def _chat_row(path: str) -> Json:
    chat = chat_files.at(path)
    visible = evidence.visible_turns(chat)
    row = {"id": chat.session, "host": chat.host, "turns": len(visible)}
    if not visible:
        return {**row, "text": "", "date": ""}
    return {**row, "text": clip(visible[0].user, _ROW_CHARS), "date": visible[-1].at}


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
