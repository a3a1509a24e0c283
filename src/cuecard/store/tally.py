"""A count of what agents were told, for `status` and the viewer. Ids only, no text."""

from __future__ import annotations

from cuecard.base import clock, record_files
from cuecard.base.record import Record
from cuecard.store import layout, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.chats import LiveChat


class Told(Record):
    at: str = ""
    project: str = ""
    session: str = ""
    kind: str = ""  # rules, warning, recall, pitfall, error, file or guard.
    ids: list[str] = []


def add(chat: LiveChat, kind: str, ids: list[str]) -> None:
    if ids:
        told = Told(at=clock.iso(), project=chat.project, session=chat.session, kind=kind, ids=ids)
        with log.Spared("hook"):
            log.append_capped(layout.TALLY.path("jsonl"), record_files.line_of(told))


def read(tags: list[str]) -> list[Told]:
    """Return a project's entries, oldest first."""
    names = ("jsonl.1", "jsonl")
    found = [
        told for name in names for told in record_files.read_lines(Told, layout.TALLY.path(name))
    ]
    return [told for told in found if told.project in tags]
