"""What the page may ask for, and in which project."""

from __future__ import annotations

from cuecard.base import files
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.notes import Note
from cuecard.notes import notebook
from cuecard.recall import searching
from cuecard.store import layout
from cuecard.viewer import chats, ledger, muted, note_routes, overview, pitfalls, prompts, team
from cuecard.viewer.requests import Request, Routes


class Api:
    def __init__(self, here: Project) -> None:
        self._here = here
        self._stamp = ""
        self._loaded: list[Note] = []
        self._scopes: set[str] = set()  # One stays when its last note goes, so that Undo finds it.
        self.reads: Routes = {
            **note_routes.READS,
            "overview": overview.of_project,
            "given": prompts.listing,
            "prompt": prompts.details,
            "chats": chats.listing,
            "chat": chats.turns,
            "erasing": chats.notes_at_stake,
            "ledger": ledger.listing,
            "line": ledger.details,
            "pitfalls": pitfalls.listing,
            "pitfall": pitfalls.details,
            "team": team.listing,
            "muted": muted.listing,
        }
        self.changes: Routes = {
            **note_routes.CHANGES,
            "mute": muted.mute,
            "keep-line": ledger.keep,
            "drop-line": ledger.drop,
            "hear-line": ledger.hear_again,
            "correct-pitfall": pitfalls.correct,
        }

    def request(self, fields: dict[str, str]) -> Request:
        notes = self._all_notes()
        known = self._all_projects()
        project = known.get(fields.get("project", ""), self._here)
        return Request(fields=fields, project=project, projects=list(known.values()), notes=notes)

    def _all_notes(self) -> list[Note]:
        """Return them newest first."""
        stamp = files.stamp(layout.NOTES.path())
        if stamp != self._stamp:
            self._loaded = sorted(notebook.load(), key=lambda note: note.date)[::-1]
            self._scopes = self._scopes | {note.scope for note in self._loaded}
            self._stamp = stamp
        return self._loaded

    def _all_projects(self) -> dict[str, Project]:
        listed = [self._here, *searching.every_project(), *projects.known().values(), self._here]
        found = {project.tag: project for project in listed}
        covered = {scope for project in found.values() for scope in project.scopes}
        for scope in sorted(self._scopes - covered):
            found[scope] = Project(tag=scope, name=scope.removeprefix("name:"))
        return found
