"""A count of what agents were given, for `status` and the viewer. Ids only, no text."""

from __future__ import annotations

from cuecard.base import clock, record_files
from cuecard.base.record import Record
from cuecard.model.chats import LiveChat
from cuecard.store import layout, log


class Entry(Record):
    at: str = ""
    project: str = ""
    session: str = ""
    # rules, warning, work, team, recall, pitfall, error, file or guard. Or other, for what has no
    # id: the summary, and what Supermemory sent.
    kind: str = ""
    ids: list[str] = []


def add(chat: LiveChat, kind: str, ids: list[str]) -> None:
    if ids:
        entry = Entry(
            at=clock.iso(), project=chat.project, session=chat.session, kind=kind, ids=ids
        )
        with log.Spared("hook"):
            log.append_capped(layout.TALLY.path("jsonl"), record_files.line_of(entry))


def kept_since() -> str:
    """Once the log has been turned over, what came before this may be gone."""
    older = record_files.read_lines(Entry, layout.TALLY.path("jsonl.1"))
    return older[0].at if older else ""


def read(tags: list[str]) -> list[Entry]:
    """Return a project's entries, oldest first."""
    names = ("jsonl.1", "jsonl")
    found = [
        entry for name in names for entry in record_files.read_lines(Entry, layout.TALLY.path(name))
    ]
    return [entry for entry in found if entry.project in tags]
