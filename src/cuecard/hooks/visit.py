"""One event, with the chat, project and account that it happens in."""

from __future__ import annotations

from cuecard.core import log, paths, project
from cuecard.core.settings import Settings
from cuecard.hooks import chat_state
from cuecard.remote import account

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Event, Host

    T = TypeVar("T")


def _stays(event: Event, state: Json) -> bool:
    """A chat keeps its folder when the host names none, or the agent has gone into a subfolder."""
    if not event.workspace:
        return True
    return event.moment != "start" and state["workspace"] in paths.upwards(
        paths.normalise(event.workspace)
    )


class Visit:
    def __init__(self, host: Host, event: Event, state: Json) -> None:
        self.host, self.event, self.state = host, event, state
        self.project = project.find(state["workspace"] if _stays(event, state) else event.workspace)
        if (
            state["workspace"] not in ("", self.project.workspace)
            and state["project"] != self.project.tag
        ):
            self.state = chat_state.read("")  # Nothing that it was owed may follow it here.
        self.settings = Settings(self.project.workspace)
        self.account = account.for_project(self.settings, self.project)
        self.uploader = self.account if self.account and host.NAME in self.account.hosts else None
        self.tag = account.canonical_tag(self.settings, self.project) if self.account else ""
        self.needs_worker = False

    def attempt(self, step: Callable[[Visit], T]) -> T | None:
        """Run one part of a hook, so that its failure spares the others."""
        try:
            return step(self)
        except Exception as error:
            log.fault("hook", error)
            return None
