"""What the page may ask for, and in which project."""

from __future__ import annotations

from cuecard.config.projects import Project
from cuecard.viewer import chats, ledger, muted, note_routes, overview, pitfalls, prompts, team
from cuecard.viewer.catalogue import Catalogue
from cuecard.viewer.requests import Request, Routes


class Api:
    def __init__(self, here: Project) -> None:
        self._catalogue = Catalogue(here)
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
        project = self._catalogue.project(fields.get("project", ""))
        return Request(fields=fields, project=project, catalogue=self._catalogue)
