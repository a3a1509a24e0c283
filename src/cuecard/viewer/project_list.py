"""The projects that the page offers."""

from __future__ import annotations

import os
from collections import Counter

from cuecard.base import paths
from cuecard.base.jsontext import Json
from cuecard.config.projects import Project
from cuecard.viewer.requests import Request


def listing(request: Request) -> list[Json]:
    counts = Counter(note.scope for note in request.notes)
    every = list(request.catalogue.projects().values())
    listed = []
    for project in every:
        total = sum(counts[scope] for scope in set(project.scopes))
        name = _distinct_name(project, every)
        listed.append({"tag": project.tag, "name": name, "notes": total})
    return listed


def folder_of(project: Project) -> str:
    home = paths.home() + os.sep
    if project.base.startswith(home):
        return os.path.join("~", project.base.removeprefix(home))
    return project.base


def _distinct_name(project: Project, every: list[Project]) -> str:
    namesakes = [one for one in every if one.name.lower() == project.name.lower()]
    if len(namesakes) == 1:
        return project.name
    folders = list(map(folder_of, namesakes))
    folder = folder_of(project)
    mark = folder if folder and folders.count(folder) == 1 else project.remote or project.tag
    return f"{project.name} · {mark}"
