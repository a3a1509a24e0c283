"""Which projects take part. Where that cannot be told, a project stays on this machine."""

from __future__ import annotations

import os

from cuecard.chats import chat_files
from cuecard.config import policy, projects
from cuecard.config.projects import Project
from cuecard.model.scopes import GLOBAL, NOWHERE


class Bounds:
    def __init__(self, before: dict[str, bool]) -> None:
        """`before` is the last exchange's `verdicts`: a deleted folder took its settings along."""
        overall = policy.overall()
        self.sends_chats = overall.settings.sync_chats
        self._has_patterns = overall.has_patterns
        self.verdicts = {NOWHERE: False}
        registry = projects.read_registry()
        present = {one.tag for base, one in registry.checkouts.items() if os.path.isdir(base)}
        for project in projects.known(registry).values():
            is_told = project.tag in present or before.get(project.tag, False)
            is_allowed = is_told and _is_open_throughout(project)
            for scope in project.own_scopes:
                self.verdicts[scope] = is_allowed and self.verdicts.get(scope, True)
        self.verdicts = before | self.verdicts

    @property
    def key(self) -> str:
        """It changes when something else may leave or enter."""
        closed = sorted(scope for scope, is_allowed in self.verdicts.items() if not is_allowed)
        return f"{closed} {self.sends_chats} {self._has_patterns}"

    def may_enter(self, scope: str) -> bool:
        return self.verdicts.get(scope, True)

    def may_leave(self, scope: str) -> bool:
        """A pattern cannot be held against a project whose folder is not known."""
        return scope == GLOBAL or self.verdicts.get(scope, not self._has_patterns)


def _is_open_throughout(project: Project) -> bool:
    """A note does not say which folder it was made in, so one local-only folder keeps them all."""
    folders = set(policy.for_project(project).local_folders)
    folders.update(chat.workspace for chat in chat_files.every(project.tags))
    places = [project.replace(workspace=folder) for folder in folders if folder]
    is_each_open = all(policy.for_project(place).may_send for place in places)
    return is_each_open and policy.may_cross_over(project)
