"""What the page reads and changes. Lists come a page at a time."""

from __future__ import annotations

import math
from collections import Counter
from typing import TypeVar

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import clip
from cuecard.chats import chat_files, tool_runs
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model import GLOBAL
from cuecard.notes import notebook
from cuecard.recall import evidence, finder, given
from cuecard.store import layout
from cuecard.userdata import forget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.base.jsontext import Json
    from cuecard.model import Note, Standing, Turn
    from cuecard.recall.given import Given


T = TypeVar("T")
Params = dict[str, str]
_PAGE = 50
_MOST_HITS = 100
_CHARS_PER_TOKEN = 4  # The usual estimate; no host tells us the real count.


def _page(found: list[T], params: Params, shown: Callable[[T], Json]) -> Json:
    start = int(params.get("offset", 0))
    return {"total": len(found), "items": [shown(item) for item in found[start : start + _PAGE]]}


class Api:
    def __init__(self, here: Project) -> None:
        self._here = here
        self._stamp = ""
        self._loaded: list[Note] = []
        self.reads: dict[str, Callable[[Params], object]] = {
            "projects": self._projects,
            "notes": self._notes,
            "chats": self._chats,
            "given": self._given,
            "chat": _chat,
            "why": lambda params: evidence.why(params.get("id", "")).to_json(),
        }
        self.changes: dict[str, Callable[[Params], object]] = {"edit": _edit, "forget": _forget}

    def _all_notes(self) -> list[Note]:
        """Return them newest first."""
        stamp = files.stamp(layout.NOTES.path())
        if stamp != self._stamp:
            self._loaded = sorted(notebook.load(), key=lambda note: note.date)[::-1]
            self._stamp = stamp
        return self._loaded

    def _all_projects(self) -> dict[str, Project]:
        listed = [self._here, *finder.every_project(), *projects.known().values()]
        found = {project.tag: project for project in listed}
        covered = {scope for project in found.values() for scope in project.scopes}
        for scope in {note.scope for note in self._all_notes()} - covered:
            found[scope] = Project(tag=scope, name=scope.removeprefix("name:"))
        return found

    def _project(self, params: Params) -> Project:
        return self._all_projects().get(params.get("project", ""), self._here)

    def _projects(self, params: Params) -> list[Json]:
        counts = Counter(note.scope for note in self._all_notes())
        listed = []
        for project in self._all_projects().values():
            notes = sum(counts[scope] for scope in set(project.scopes))
            listed.append({"tag": project.tag, "name": project.name, "notes": notes})
        return listed

    def _notes(self, params: Params) -> Json:
        project = self._project(params)
        scopes = project.scopes
        found = [note for note in self._all_notes() if note.scope in scopes]
        if words := params.get("q", "").lower().split():
            hits = finder.search(params["q"], project, _MOST_HITS)
            ranks = {hit.id: rank for rank, hit in enumerate(hits)}
            found = [
                note
                for note in found
                if note.id in ranks or all(word in note.text.lower() for word in words)
            ]
            found.sort(key=lambda note: ranks.get(note.id, len(ranks)))
        return _page(found, params, _note_row)

    def _chats(self, params: Params) -> Json:
        project = self._project(params)
        if params.get("q", "").strip():
            hits = [
                hit for hit in finder.search(params["q"], project, _MOST_HITS) if hit.kind == "turn"
            ]
            return _page(hits, params, lambda hit: hit.to_json())
        stored = sorted(chat_files.paths_of(project.tags), key=files.modified, reverse=True)
        return _page(stored, params, _chat_row)

    def _given(self, params: Params) -> Json:
        tags = self._project(params).tags
        wanted = params.get("q", "").lower()
        found = [
            entry
            for entry in reversed(given.visible())
            if entry.project in tags and wanted in f"{entry.prompt} {entry.text}".lower()
        ]
        return _page(found, params, _given_row)


def _note_row(note: Note) -> Json:
    marks = {"always": note.is_rule, "global": note.scope == GLOBAL}
    return {**note.to_json(), "text": redact(note.text), **marks}


def _given_row(entry: Given) -> Json:
    return {**entry.to_json(), "tokens": math.ceil(len(entry.text) / _CHARS_PER_TOKEN)}


def _chat_row(path: str) -> Json:
    chat = chat_files.at(path)
    turns = evidence.visible_turns(chat)
    row = {"id": chat.session, "session": chat.session, "host": chat.host, "turns": len(turns)}
    if not turns:
        return {**row, "text": "", "date": ""}
    return {**row, "text": clip(turns[0].user, 200), "date": turns[-1].at}


def _chat(params: Params) -> list[Json]:
    found = chat_files.find(params.get("id", ""))
    if not found:
        raise CuecardError("that chat is gone")
    return list(map(_turn_row, evidence.visible_turns(found[0])))


def _turn_row(turn: Turn) -> Json:
    steps = [tool_runs.describe(run) for run in turn.runs] or turn.trace
    said = {"user": turn.user, "replies": turn.replies, "trace": steps}
    return {"id": turn.id, "at": turn.at, "branch": turn.branch, **said}


def _edit(params: Params) -> Json:
    standings: dict[str, Standing] = {"rule": "rule", "note": "note"}
    standing = standings.get(params.get("standing", ""))
    notebook.rewrite(params.get("id", ""), params.get("text", ""), standing)
    return {}


def _forget(params: Params) -> Json:
    if "chat" in params:
        forget.erase(lambda: forget.of_chat(params["chat"]))
    else:
        forget.notes([params.get("id", "")])
    return {}
