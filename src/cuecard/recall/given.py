"""A log of what each prompt was given, for the viewer."""

from __future__ import annotations

from cuecard.base import clock, record_files
from cuecard.base.record import Record
from cuecard.base.text import clip
from cuecard.store import layout, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model import Erasure, LiveChat


_PROMPT_CHARS = 300


class Given(Record):
    project: str = ""
    host: str = ""
    session: str = ""
    at: str = ""
    prompt: str = ""
    text: str = ""


def add(chat: LiveChat, text: str) -> None:
    prompt = clip(chat.prompt, _PROMPT_CHARS)
    entry = Given(
        project=chat.project,
        host=chat.host,
        session=chat.session,
        at=clock.iso(),
        prompt=prompt,
        text=text,
    )
    log.append_capped(layout.GIVEN.path("jsonl"), record_files.line_of(entry))


def read() -> list[Given]:
    """Return the entries, oldest first."""
    older = record_files.read_lines(Given, layout.GIVEN.path("jsonl.1"))
    return older + record_files.read_lines(Given, layout.GIVEN.path("jsonl"))


def erase(erasure: Erasure) -> None:
    def stays(entry: Given) -> bool:
        if entry.session in erasure.touched_sessions or "" < entry.at < erasure.before:
            return False
        return not (
            erasure.takes_chat(entry.session, entry.project) or erasure.is_quoted_in(entry.text)
        )

    for path in layout.GIVEN.listing():
        kept = [entry for entry in record_files.read_lines(Given, path) if stays(entry)]
        record_files.write_lines(path, kept)
