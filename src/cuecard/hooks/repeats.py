"""Noticing an event that came before, as each does where we are installed twice."""

from __future__ import annotations

from cuecard.base import clock, files
from cuecard.base.digest import sha
from cuecard.model.chats import LiveChat
from cuecard.model.events import Event

_REMEMBERED_EVENTS = 30
_SAME_PROMPT_SECONDS = 5


def is_repeat(event: Event, chat: LiveChat) -> bool:
    if event.moment not in ("prompt", "reply", "stop", "end"):
        return False
    key = _key(event, chat)
    if key in chat.handled and not _is_asked_again(event, chat):
        return True
    chat.handled = [*chat.handled[-_REMEMBERED_EVENTS:], key]
    return False


def _key(event: Event, chat: LiveChat) -> str:
    content = f"{event.name} {event.turn} {len(event.text)} {event.text[:1000]}{event.text[-1000:]}"
    if event.moment != "prompt":
        # A turn may stop twice, if another hook sends the agent back.
        content += f"{chat.turns} {files.stamp(event.transcript)} {event.completed}"
    return sha(content, 12)


def _is_asked_again(event: Event, chat: LiveChat) -> bool:
    """With no id of its own, the same prompt a little later is a new turn."""
    if event.moment != "prompt" or event.turn not in ("", event.session):
        return False
    return not (chat.open and clock.within(chat.asked_at, _SAME_PROMPT_SECONDS))
