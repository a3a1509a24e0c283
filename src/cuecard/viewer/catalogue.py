"""The notes and projects that the page offers, kept from one request to the next."""

from __future__ import annotations

from cuecard.base import files
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.notes import Note
from cuecard.notes import notebook
from cuecard.recall import searching
from cuecard.store import layout


class Catalogue:
    def __init__(self, here: Project) -> None:
        self._here = here
        self._stamp = ""
        self._loaded: list[Note] = []
        self._scopes: set[str] = set()  # One stays when its last note goes, so that Undo finds it.

    def notes(self) -> list[Note]:
        """Return those of every project, newest first."""
        stamp = files.stamp(layout.NOTES.path())
        if stamp != self._stamp:
            self._loaded = sorted(notebook.load(), key=lambda note: note.date)[::-1]
            self._scopes = self._scopes | {note.scope for note in self._loaded}
            self._stamp = stamp
        return self._loaded

    def projects(self) -> dict[str, Project]:
        """Return them by tag, first the one that the viewer was started in."""
        self.notes()  # Some are known only from a note's scope.
        return self._projects_so_far()

    def project(self, tag: str) -> Project:
        if not tag:
            return self._here
        return self._projects_so_far().get(tag) or self.projects().get(tag, self._here)

    def _projects_so_far(self) -> dict[str, Project]:
        listed = [self._here, *searching.every_project(), *projects.known().values(), self._here]
        found = {project.tag: project for project in listed}
        covered = {scope for project in found.values() for scope in project.scopes}
        for scope in sorted(self._scopes - covered):
            found[scope] = Project(tag=scope, name=scope.removeprefix("name:"))
        return found
