"""What is sent to Supermemory."""

from __future__ import annotations

from cuecard.base.record import Record


class Message(Record):
    turn: str = ""
    role: str = ""
    text: str = ""


class Upload(Record):
    """A document for Supermemory, or the messages that will become one."""

    id: str = ""
    account: str = ""
    tag: str = ""
    at: str = ""
    session: str = ""
    host: str = ""
    project: str = ""
    workspace: str = ""
    name: str = ""
    parts: list[Message] = []
    tries: int = 0
    why: str = ""  # Why it was set aside.
