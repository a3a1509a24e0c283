"""A log of what each prompt was given, for the viewer."""

from __future__ import annotations

from cuecard.base import clock, record_files
from cuecard.base.record import Record
from cuecard.base.text import clip
from cuecard.model.chats import LiveChat
from cuecard.store import layout, log

_PROMPT_CHARS = 300


class Given(Record):
    project: str = ""
    host: str = ""
    session: str = ""
    at: str = ""
    prompt: str = ""
    depth: int = 0  # Which of the chat's prompts it was. Its tools add entries with the same.
    text: str = ""


def add(chat: LiveChat, text: str) -> None:
    prompt = clip(chat.prompt, _PROMPT_CHARS)
    entry = Given(
        project=chat.project,
        host=chat.host,
        session=chat.session,
        at=clock.iso(),
        prompt=prompt,
        depth=chat.depth,
        text=text,
    )
    log.append_capped(layout.GIVEN.path("jsonl"), record_files.line_of(entry))


def read() -> list[Given]:
    """Return the entries, oldest first."""
    older = record_files.read_lines(Given, layout.GIVEN.path("jsonl.1"))
    return older + record_files.read_lines(Given, layout.GIVEN.path("jsonl"))
