"""What a running chat has been about. What it has established needs no recalling."""

from __future__ import annotations

from cuecard.base.text import unique
from cuecard.model.chats import LiveChat
from cuecard.search import terms

_READ_CHARS = 2000
_KEPT_STEMS = 400


def add(chat: LiveChat, said: str) -> None:
    stems = terms.stems(said[:_READ_CHARS])
    # A greeting or `/model` leaves the chat as good as new.
    if chat.topics or len(stems) > 1:
        chat.topics = unique([*chat.topics, *sorted(stems)])[-_KEPT_STEMS:]
