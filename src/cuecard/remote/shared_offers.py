"""Supermemory's offers. The worker makes the requests; a hook only leaves and reads files."""

from __future__ import annotations

import os
import time

from cuecard.base import clock, files, process, record_files
from cuecard.base.redact import clean
from cuecard.recall.given import given_line, tally
from cuecard.recall.offers import Offer
from cuecard.remote import blocks, mailbox
from cuecard.remote.mailbox import Profile, Request, Results

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.chats import LiveChat
    from cuecard.recall.offers import Occasion
    from cuecard.remote.accounts import Link


_SHORTEST_PROMPT = 12
_QUERY_CHARS = 500
_REMEMBERED_RESULTS = 500
_WORKER_START_SECONDS = 3
_LONGEST_WAIT_SECONDS = 15  # Well inside the hook's timeout.


class Shared:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._profile_path = ""
        if link.settings.inject_profile:
            self._profile_path = mailbox.profile_path(link.account.fingerprint, link.tag)

    def _request(self, chat: LiveChat) -> Request:
        return Request(
            workspace=chat.workspace,
            project=chat.project,
            session=chat.session,
            email=chat.email,
            account=self._link.account.fingerprint,
            tag=self._link.tag,
        )

    def request_profile(self, occasion: Occasion) -> None:
        if not (path := self._profile_path):
            return
        cached = record_files.read(Profile, path)
        # A server that just kept us waiting in vain is not waited for again.
        hangs = cached.timed_out and clock.within(files.modified(path), 5 * clock.MINUTE)
        can_show = occasion.event.moment == "start" and occasion.route != "no"
        seconds = 0.0
        if can_show and not (cached.fetched or hangs):
            seconds = self._link.account.timeout + _WORKER_START_SECONDS
        _ask(occasion, self._request(occasion.chat), path, seconds)

    def offer_profile(self, occasion: Occasion, room: int) -> Offer | None:
        """Give it with the opening, or once it has come if it was not there then."""
        chat = occasion.chat
        is_late = chat.profile_owed and not chat.start_owed and occasion.route == "yes"
        if not (occasion.is_opening or is_late):
            return None
        path = self._profile_path
        cached = record_files.read(Profile, path)
        was_tried = os.path.exists(path)
        if occasion.is_opening:
            chat.profile_owed = bool(path) and not cached.fetched
            if chat.profile_owed and (was_tried or occasion.event.moment == "start"):
                return Offer(text=blocks.unreachable(self._link.tag))
        else:
            chat.profile_owed = bool(path) and not was_tried
            if not (cached.static or cached.dynamic):
                return None
        text = blocks.profile(occasion.project.name, self._link.tag, cached, occasion.settings)
        gives = given_line.counted(given_line.bullets_in(text), "fact", "{} from Supermemory")
        parts = ["profile"] if gives else []
        return Offer(text=text, gives=gives, mark_given=lambda: tally.add(chat, "other", parts))

    def request_search(self, occasion: Occasion) -> None:
        chat = occasion.chat
        prompt = occasion.event.text.strip()
        is_command = prompt.startswith(("/", "!"))
        if not chat.share or is_command or len(prompt) < _SHORTEST_PROMPT:
            return
        request = self._request(chat)
        request.query = clean(prompt, _QUERY_CHARS + 1)[:_QUERY_CHARS]
        request.local = [hit.text for hit in chat.hits]
        request.shown = chat.shown
        request.seen = chat.seen
        chat.lookup = mailbox.new_result_path()
        _ask(occasion, request, chat.lookup, occasion.settings.remote_wait_ms / 1000)

    def offer_results(self, occasion: Occasion, room: int) -> Offer | None:
        chat = occasion.chat
        is_after_tool = occasion.event.moment == "tool"
        if not (
            (is_after_tool or occasion.settings.remote_wait_ms) and os.path.exists(chat.lookup)
        ):
            return None
        found = record_files.read(Results, chat.lookup).results
        text, hashes = blocks.recalled(self._link.tag, found, room)

        def mark_given() -> None:
            tally.add(chat, "other", ["results"] if hashes else [])
            # What found no room beside a prompt gets one more chance, after a tool.
            if hashes or not found or is_after_tool:
                chat.seen = (chat.seen + hashes)[-_REMEMBERED_RESULTS:]
                files.remove(chat.lookup)
                chat.lookup = ""

        gives = given_line.counted(len(hashes), "result", "{} from Supermemory")
        return Offer(text=text, gives=gives, mark_given=mark_given)


def _ask(occasion: Occasion, request: Request, answer: str, seconds: float) -> None:
    """Leave a request, and wait that long for its answer."""
    asked = mailbox.leave(request, answer)
    if not seconds:
        occasion.needs_worker = True
        return
    if not process.start_worker():
        return
    deadline = time.monotonic() + min(seconds, _LONGEST_WAIT_SECONDS)
    while os.path.exists(asked) and time.monotonic() < deadline:
        time.sleep(0.005)
