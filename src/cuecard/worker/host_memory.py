"""Taking in what a host remembers by itself: one note for each topic, however often it is run."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator

from cuecard import hosts
from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError, explain
from cuecard.base.record import Record
from cuecard.config import policy, projects
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import agents_file, history, notebook, ownership
from cuecard.notes.drafts import Draft


class Taken(Record):
    notes: int = 0
    read: list[str] = []
    skipped: dict[str, str] = {}  # Why, by path.


def take_all(here: Project) -> Taken:
    taken = Taken()
    for host in hosts.every():
        for index, project in _indexes(host, here):
            if policy.for_project(project).may_record:
                _take(index, project, taken)
    return taken


def _indexes(host: Host, here: Project) -> Iterator[tuple[str, Project]]:
    if not host.memory_index:
        return
    pattern = os.path.join(glob.escape(host.folder()), os.path.dirname(host.memory_index("")))
    known = [*projects.known().values(), here]
    by_index = {host.folder(host.memory_index(one.base)): one for one in known if one.base}
    for folder in sorted(glob.glob(pattern)):
        index = os.path.join(folder, os.path.basename(host.memory_index("")))
        if project := _of_chats_beside(host, folder) or by_index.get(index):
            yield index, project


def _of_chats_beside(host: Host, folder: str) -> Project | None:
    for path in files.listing(os.path.dirname(folder), ".jsonl"):
        try:
            origin = host.transcripts.identify(path)
        except (CuecardError, OSError):
            continue  # `import` has named it already.
        if origin and origin.workspace:
            return projects.find(origin.workspace)
    return None


def _take(index: str, project: Project, taken: Taken) -> None:
    notes = []
    for path in files.listing(os.path.dirname(index), ".md"):
        try:
            for name, text in agents_file.topics_in(path, index).items():
                note = notebook.new(text, project.tag, "import")
                notes.append(note.replace(id="n" + sha(f"{project.tag}\ntopic {name}", 10)))
            taken.read.append(path)
        except (CuecardError, OSError) as error:
            taken.skipped[path] = explain(error)
    if notes:
        taken.notes += notebook.change("remember", lambda draft: _enter(draft, notes, project))


def _enter(draft: Draft, notes: list[Note], project: Project) -> int:
    """Follow a topic that the host has rewritten, unless the user has edited or forgotten it."""
    changes = history.read()
    gone = {removal.note.id for removal in history.gone(changes, draft.notes)}
    edited = ownership.users_own(draft.notes, changes)
    scopes = project.own_scopes
    added = 0
    for note in notes:
        if note.id in gone or note.id in edited or draft.same_as(note, scopes):
            continue
        if known := draft.live.get(note.id):
            draft.replace(known, known.replace(text=note.text), Change(op="update"))
        else:
            draft.add(note, Change(op="add"))
            added += 1
    return added
