"""The order of a project's latest chats, without the cost of parsing their states."""

from __future__ import annotations

from cuecard.base import files
from cuecard.base.digest import safe_name
from cuecard.store import layout

_STATE_START = b'{"session":"'  # Within a JSON string, the quotes would be escaped.


def path(tag: str) -> str:
    """Return the file of `chat_states.py`."""
    return layout.RECENT.path(safe_name(tag) + ".json")


def sessions(tag: str) -> list[str]:
    """Return their ids, newest first."""
    states = files.read_bytes(path(tag)).split(_STATE_START)[1:]
    return [files.decode(state.partition(b'"')[0]) for state in states]
