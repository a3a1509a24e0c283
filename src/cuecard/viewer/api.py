"""What the page may ask for, and in which project."""

from __future__ import annotations

from collections import Counter

from cuecard.base import files
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.notes import notebook
from cuecard.recall import searching
from cuecard.store import layout
from cuecard.viewer import chats, editing, given, notes
from cuecard.viewer.requests import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.base.jsontext import Json
    from cuecard.model.notes import Note

    Routes = dict[str, Callable[[Request], object]]


class Api:
    def __init__(self, here: Project) -> None:
        self._here = here
        self._stamp = ""
        self._loaded: list[Note] = []
        self.reads: Routes = {
            "projects": self._projects,
            "overview": given.overview,
            "given": given.prompts,
            "notes": notes.listing,
            "forgotten": notes.forgotten,
            "why": notes.details,
            "chats": chats.listing,
            "chat": chats.turns,
            "erasing": chats.notes_at_stake,
        }
        self.changes: Routes = {
            "edit": editing.save,
            "standing": editing.set_standing,
            "forget": editing.forget_them,
            "restore": editing.restore,
            "undo": editing.take_back,
            "mute": given.mute,
        }

    def request(self, fields: dict[str, str]) -> Request:
        project = self._all_projects().get(fields.get("project", ""), self._here)
        return Request(fields=fields, project=project, notes=self._all_notes())

    def _all_notes(self) -> list[Note]:
        """Return them newest first."""
        stamp = files.stamp(layout.NOTES.path())
        if stamp != self._stamp:
            self._loaded = sorted(notebook.load(), key=lambda note: note.date)[::-1]
            self._stamp = stamp
        return self._loaded

    def _all_projects(self) -> dict[str, Project]:
        listed = [self._here, *searching.every_project(), *projects.known().values(), self._here]
        found = {project.tag: project for project in listed}
        covered = {scope for project in found.values() for scope in project.scopes}
        for scope in {note.scope for note in self._all_notes()} - covered:
            found[scope] = Project(tag=scope, name=scope.removeprefix("name:"))
        return found

    def _projects(self, request: Request) -> list[Json]:
        counts = Counter(note.scope for note in request.notes)
        listed = []
        for project in self._all_projects().values():
            total = sum(counts[scope] for scope in set(project.scopes))
            listed.append({"tag": project.tag, "name": project.name, "notes": total})
        return listed
