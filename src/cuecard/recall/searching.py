"""A search that was asked for: notes and past turns together, however weak."""

from __future__ import annotations

import os

from cuecard.base import dating
from cuecard.base.errors import CuecardError
from cuecard.chats import chat_files, turn_index
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.hits import Hit, TurnHit, Within
from cuecard.notes import notebook
from cuecard.notes.index import note_index, note_search
from cuecard.recall import excerpts, finder
from cuecard.recall.handoff import state_keeping
from cuecard.search import db
from cuecard.search.queries import Query

_SEARCH_CHARS = 750


def catch_up(project: Project) -> None:
    """Bring a project's indexes up to date. Damage that only a read would find is mended too."""
    db.discard_if_damaged(note_index.NAME)
    db.discard_if_damaged(project.tag)
    note_index.refresh()
    state_keeping.catch_up(project)


def every_project() -> list[Project]:
    """Return the projects that have chats, also those whose folder is gone."""
    known = projects.known()
    return [known.get(tag) or Project(tag=tag, name=tag) for tag in chat_files.tags()]


def search(
    text: str, project: Project | None, limit: int, within: Within | None = None
) -> list[Hit]:
    """Return the best notes and turns, however weak, of one project or else of all."""
    if not db.has_fts5():
        raise CuecardError(
            "this Python's SQLite lacks FTS5, which searching needs: use another Python"
        )
    query = Query(text)
    try:
        hits = _find(query, project, limit, within)
    except db.IndexFault:
        hits = _find(query, project, limit, within)  # A damaged index has now been deleted.
    hits.sort(key=lambda hit: -hit.score)
    distinct = list({hit.id: hit for hit in hits}.values())
    for hit in distinct[:limit]:
        if isinstance(hit, TurnHit):
            hit.text = excerpts.of_turn(hit, query, _SEARCH_CHARS)
    return [finder.labelled(hit, project) for hit in distinct[:limit]]


def _notes_within(within: Within) -> set[str]:
    """A note is of the host in whose chat it was learned."""
    notes = notebook.load()
    if within.since is not None:
        dated = ((note, dating.parse(note.date)) for note in notes)
        notes = [note for note, date in dated if date and date.timestamp() >= within.since]
    if within.hosts:
        stored = set(map(os.path.basename, chat_files.paths_of()))
        notes = [
            note
            for note in notes
            if any(chat_files.name_of(host, note.session) in stored for host in within.hosts)
        ]
    return {note.id for note in notes}


def _find(query: Query, project: Project | None, limit: int, within: Within | None) -> list[Hit]:
    note_index.refresh()
    only = _notes_within(within) if within else None
    hits: list[Hit] = list(
        note_search.rank(query, project.scopes if project else None, limit, only)
    )
    for searched in [project] if project else every_project():
        turn_index.refresh(searched.tags)
        turns = finder.turns(query, searched, limit, within)
        hits += [finder.with_text(hit, settled=False) for hit in turns]
    return hits
