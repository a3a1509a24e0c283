"""Giving a project the memory that it had under another name or folder."""

from __future__ import annotations

import os

from cuecard.base import paths
from cuecard.base.errors import CuecardError
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.config import identity, projects
from cuecard.config.projects import Project
from cuecard.model.scopes import GLOBAL
from cuecard.notes import notebook, undo
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall.handoff import state_keeping


def orphans(project: Project) -> list[Project]:
    """Return the projects whose folders are all gone, those with this one's name first."""
    checkouts = projects.read_registry().checkouts
    alive = {checkout.tag for folder, checkout in checkouts.items() if os.path.isdir(folder)}
    known = projects.known()
    alive.update(tag for name in list(alive) for tag in known[name].tags)
    tags = unique([*reversed(known), *chat_files.tags(), *(note.scope for note in notebook.load())])
    held = {*chat_files.tags(), *(note.scope for note in notebook.load())}
    found = [
        known.get(tag) or Project(tag=tag, name=tag)
        for tag in tags
        if tag.startswith("repo_") and tag in held and tag not in alive and tag != project.tag
    ]
    return sorted(found, key=lambda other: other.name != project.name)


def adopt(project: Project, old: str) -> str:
    """`old` is a tag, a project's name or folder, or a name in MEMORY.md. Return what it meant."""
    folder = paths.normalise(old)
    lost = orphans(project)
    others = [one for one in projects.known().values() if one.tag != project.tag]
    named = projects.name_scope(old)
    scopes = [named] if any(note.scope == named for note in notebook.load()) else []
    # A project that is in use may have the name by chance, so it needs its tag or its folder.
    meant = [one for one in lost + others if old == one.tag or folder == one.base]
    meant = meant or [one for one in lost if old.lower() in one.names]
    if not (meant or scopes):
        meant = [one for one in others if old.lower() in one.names]
    if len({one.tag for one in meant}) > 1 or not (meant or scopes):
        listed = ", ".join(unique(one.tag for one in meant or lost + others)) or "there are none"
        raise CuecardError(f"name one other project by its tag: {listed}")
    scopes += [tag for one in meant[:1] for tag in one.tags]
    identity.adopt(project, scopes)
    _catch_up(project)
    return ", ".join(scopes)


def undoable_scopes(project: Project) -> list[str]:
    """A project that is still in use undoes its own changes."""
    return [GLOBAL, *project.unshared_scopes]


def undo_if_last(project: Project) -> str:
    """Reverse an adoption that no change to the notes has followed. Return what was given back."""
    times = projects.read_registry().adopted_at.get(project.tag, {})
    latest = max(times.values(), default="")
    if latest <= undo.last_change_at(undoable_scopes(project)):
        return ""
    scopes = [scope for scope, at in times.items() if at == latest]
    identity.give_back(project, scopes)
    _catch_up(project)
    return ", ".join(scopes)


def _catch_up(project: Project) -> None:
    state_keeping.catch_up(project)
    pitfall_keeping.catch_up(project)
