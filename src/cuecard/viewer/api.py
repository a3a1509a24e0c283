"""What the page reads and changes. Lists come a page at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from cuecard.core import files, project
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_str
from cuecard.core.project import GLOBAL, Project
from cuecard.core.redact import redact
from cuecard.core.text import clip
from cuecard.memory import chats, context, evidence, forget, notes, recall
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

T = TypeVar("T")
Query = dict[str, str]
_PAGE = 50


def _page(found: list[T], query: Query, shown: Callable[[T], Json]) -> Json:
    start = int(query.get("offset", 0))
    return {"total": len(found), "items": [shown(item) for item in found[start : start + _PAGE]]}


class Api:
    def __init__(self, here: Project) -> None:
        self._here = here
        self._loaded: tuple[str, list[Note]] = ("", [])
        self.reads: dict[str, Callable[[Query], object]] = {
            "projects": self._projects,
            "notes": self._notes,
            "chats": self._chats,
            "given": self._given,
            "chat": _chat,
            "why": lambda query: evidence.why(query.get("id", "")),
        }
        self.changes: dict[str, Callable[[Query], object]] = {"edit": _edit, "forget": _forget}

    def _all_notes(self) -> list[Note]:
        if (stamp := files.stamp(notes.path())) != self._loaded[0]:
            self._loaded = (
                stamp,
                sorted(notes.load(), key=lambda note: note.date)[::-1],
            )
        return self._loaded[1]

    def _places(self) -> dict[str, Project]:
        found = {p.tag: p for p in [self._here, *recall.every_project(), *project.known().values()]}
        covered = {scope for place in found.values() for scope in place.scopes}
        for scope in {note.scope for note in self._all_notes()} - covered:
            found[scope] = Project("", {"tag": scope, "name": scope.removeprefix("name:")})
        return found

    def _place(self, query: Query) -> Project:
        return self._places().get(query.get("project", ""), self._here)

    def _projects(self, query: Query) -> list[Json]:
        counts = Counter(note.scope for note in self._all_notes())
        return [
            {
                "tag": place.tag,
                "name": place.name,
                "notes": sum(counts[s] for s in set(place.scopes)),
            }
            for place in self._places().values()
        ]

    def _notes(self, query: Query) -> Json:
        place, words = self._place(query), query.get("q", "").lower().split()
        scopes = place.scopes
        found = [note for note in self._all_notes() if note.scope in scopes]
        if words:
            ranks = {
                hit["id"]: rank for rank, hit in enumerate(recall.search(query["q"], [place], 100))
            }
            found = [
                n for n in found if n.id in ranks or all(word in n.text.lower() for word in words)
            ]
            found.sort(key=lambda note: ranks.get(note.id, len(ranks)))
        return _page(
            found,
            query,
            lambda n: {
                **n.record(),
                "text": redact(n.text),
                "always": n.always,
                "global": n.scope == GLOBAL,
            },
        )

    def _chats(self, query: Query) -> Json:
        place = self._place(query)
        if query.get("q", "").strip():
            hits = [hit for hit in recall.search(query["q"], [place], 100) if hit["kind"] == "turn"]
            return _page(hits, query, dict)
        return _page(
            sorted(chats.paths_of(place.tags), key=files.modified, reverse=True), query, _chat_row
        )

    def _given(self, query: Query) -> Json:
        tags, wanted = self._place(query).tags, query.get("q", "").lower()
        records = [r for end in (".1", "") for r in files.read_records(context.given_path() + end)]
        found = [
            r for r in reversed(records) if r.get("project") in tags and wanted in str(r).lower()
        ]
        # Four characters to a token is the usual estimate; no host tells us the real count.
        return _page(found, query, lambda r: {**r, "tokens": (len(as_str(r.get("text"))) + 3) // 4})


def _chat_row(path: str) -> Json:
    chat = chats.at(path)
    turns = evidence.visible_turns(chat)
    opening = (
        {"text": clip(turns[0].user, 200), "date": turns[-1].at}
        if turns
        else {"text": "", "date": ""}
    )
    return {
        "id": chat.session,
        "session": chat.session,
        "host": chat.host,
        "turns": len(turns),
        **opening,
    }


def _chat(query: Query) -> list[Json]:
    if not (found := evidence.find_chats(query.get("id", ""))):
        raise CuecardError("that chat is gone")
    return [vars(turn) for turn in evidence.visible_turns(found[0])]


def _edit(query: Query) -> Json:
    notes.rewrite(query.get("id", ""), query.get("text", ""))
    return {}


def _forget(query: Query) -> Json:
    if "chat" in query:
        forget.chat(query["chat"])
    else:
        forget.note(query.get("id", ""))
    return {}
