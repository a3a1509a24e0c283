"""Which projects take part. Where that cannot be told, a project stays on this machine."""

from __future__ import annotations

import functools
import os

from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.config import policy, projects
from cuecard.model.scopes import GLOBAL, NOWHERE


class Bounds:
    def __init__(self, before: dict[str, bool]) -> None:
        """`before` is the last exchange's `verdicts`: a deleted folder took its settings along."""
        settings = policy.overall().settings
        self.sends_chats = settings.sync_chats
        self._has_patterns = bool(settings.local_only or settings.exclude)
        self.verdicts = {NOWHERE: False}
        registry = projects.read_registry()
        present = {one.tag for base, one in registry.checkouts.items() if os.path.isdir(base)}
        for project in projects.known(registry).values():
            is_told = project.tag in present or before.get(project.tag, False)
            is_allowed = is_told and policy.may_cross_over(project)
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

    def chats(self) -> tuple[list[Chat], set[str]]:
        """Return the chats that may leave, and the ids of the others. A subfolder may differ."""
        known = projects.known()

        @functools.cache
        def is_allowed(tag: str, workspace: str) -> bool:
            place = known.get(tag, projects.Project(tag=tag)).replace(workspace=workspace)
            return self.may_leave(tag) and bool(policy.for_project(place).may_send)

        every = chat_files.every()
        private = {chat.session for chat in every if not is_allowed(chat.tag, chat.workspace)}
        return [chat for chat in every if chat.session not in private], private
