"""The one loop that decides what an event tells the agent.

Each kind of context makes an offer. Only a route known to reach the model marks it as given, so
what was tried on a doubtful one is offered again.
"""

from __future__ import annotations

from cuecard.base.limits import CONTEXT_BYTES
from cuecard.base.record import Record
from cuecard.base.redact import redact_lines
from cuecard.base.text import line_bytes, unique
from cuecard.model.events import Reply
from cuecard.recall.given import given_line
from cuecard.store import log, redaction_mark


class Occasion:
    """One event, with the chat and the project that it happens in."""

    def __init__(self, host: Host, event: Event, chat: LiveChat, permits: Policy) -> None:
        self.host = host
        self.event = event
        self.chat = chat
        self.permits = permits
        self.project = permits.project
        self.settings = permits.settings
        self.route = host.dialect.carries(event)
        self.is_opening = False  # The chat's opening is in this very reply.
        self.needs_worker = False


class Offer(Record):
    text: str = ""
    notice: str = ""  # The same for the user, where the host can show it.
    gives: list[str] = []  # What the text holds, for the user: "9 rules".
    mark_given: Callable[[], None] | None = None
    is_now_or_never: bool = False  # No later route could carry it.


TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.config.policy import Policy
    from cuecard.hosts.host import Host
    from cuecard.model.chats import LiveChat
    from cuecard.model.events import Event

    # It gets the number of bytes that are left.
    Maker = Callable[[Occasion, int], "Offer | None"]


def spend(occasion: Occasion, makers: list[Maker]) -> Reply:
    """Take the offers in order, within the budget. One that fails spares the others."""
    if occasion.route == "no":
        return Reply()
    texts = []
    notices = []
    given = []
    room = CONTEXT_BYTES
    for make in makers:
        with log.Spared("hook"):
            offer = make(occasion, room)
            if offer and offer.text and redaction_mark.is_behind():
                offer.text = redact_lines(offer.text)
                offer.notice = redact_lines(offer.notice)
            if not offer or line_bytes(offer.text) > room:
                continue
            is_given = occasion.route == "yes" or offer.is_now_or_never
            if offer.text:
                texts.append(offer.text)
                room -= line_bytes(offer.text)
                given += offer.gives if is_given else []
            notices.append(offer.notice)
            if offer.mark_given and is_given:
                offer.mark_given()
    # A subagent's line would repeat its parent's, once for each subagent.
    if occasion.settings.show_given and not occasion.event.agent:
        notices.insert(0, given_line.of(given))
    return Reply(context="\n".join(texts), notice="\n".join(unique(notices)))
