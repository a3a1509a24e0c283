"""Finding the chat, project and account that an event happens in."""

from __future__ import annotations

import time

from cuecard.base import paths
from cuecard.base.digest import sha
from cuecard.chats import live_chats
from cuecard.config import policy
from cuecard.hosts.host import Host
from cuecard.learn import readers
from cuecard.model.chats import LiveChat
from cuecard.model.events import Event
from cuecard.recall.offers import Occasion


class Visit(Occasion):
    def __init__(self, host: Host, event: Event) -> None:
        chat = parent = live_chats.read(event.host, event.session)
        if event.agent:
            chat = live_chats.read(event.host, event.session, event.agent)
        permits = policy.for_workspace(_workspace(event, parent))
        project = permits.project
        if chat.workspace not in ("", project.workspace) and chat.project != project.tag:
            chat = LiveChat()  # Nothing that it was owed may follow it to another project.
        super().__init__(host, event, chat, permits)
        self.link = None
        if not event.agent and event.moment != "approve":
            from cuecard.remote import accounts

            self.link = accounts.link(permits)

    def locate(self) -> None:
        """Note where the chat runs now, and under which settings."""
        chat = self.chat
        chat.began = chat.began or time.time()
        if self.event.moment != "stop":  # One that was not waited for may come after the end.
            chat.has_ended = self.event.moment == "end"
        chat.host = self.event.host
        chat.session = self.event.session
        chat.agent = self.event.agent
        chat.project = self.project.tag
        chat.workspace = self.project.workspace
        chat.root = self.project.root
        chat.scopes = self.project.scopes
        if self.event.moment == "approve":
            return
        chat.transcript = self.event.transcript or chat.transcript
        chat.learn = readers.for_chat(self.settings, self.host, self.event.endpoint)
        chat.share = self.link.sharing(chat.host) if self.link else None
        if self.link and self.event.email:
            chat.email = sha(self.event.email, 16)  # All that a legacy tag needs of it.

    @property
    def is_inline(self) -> bool:
        """A Cloud Agent has a key and no start event, and its machine may vanish."""
        if chosen := paths.env("CUECARD_INLINE"):
            return chosen.lower() in ("1", "true")
        is_cloud = self.host.has_cloud_agents and not self.chat.had_start
        return is_cloud and bool(paths.env("SUPERMEMORY_API_KEY"))


def _workspace(event: Event, chat: LiveChat) -> str:
    """A chat keeps its folder when the host names none, or the agent has gone into a subfolder."""
    if not event.workspace:
        return chat.workspace
    if event.moment != "start" and chat.workspace in paths.upwards(
        paths.normalise(event.workspace)
    ):
        return chat.workspace
    return event.workspace
