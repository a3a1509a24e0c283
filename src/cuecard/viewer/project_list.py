"""The projects that the page offers."""

from __future__ import annotations

from collections import Counter

from cuecard.base.jsontext import Json
from cuecard.viewer.requests import Request


def listing(request: Request) -> list[Json]:
    counts = Counter(note.scope for note in request.notes)
    listed = []
    for project in request.projects:
        total = sum(counts[scope] for scope in set(project.scopes))
        listed.append({"tag": project.tag, "name": project.name, "notes": total})
    return listed
