"""This machine's link to the remote, and how the last exchange went."""

from __future__ import annotations

import os

from cuecard.base import record_files
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.store import layout, locks, root
from cuecard.userdata.sync import lineage


class Link(Record):
    url: str = ""  # Empty while sync is off.
    machine: str = ""
    verdicts: dict[str, bool] = {}  # Whether each scope takes part.
    honoured: list[str] = []  # The tombstones that have been acted on.
    merged: dict[str, str] = {}  # Each machine's commit that is merged,
    merged_under: str = ""  # with these bounds and erasures.
    sent: str = ""  # The digest of our snapshot,
    sent_as: str = ""  # its commit,
    sent_from: str = ""  # and the stamp of the files that it was made from.
    notes_stamp: str = ""
    tried_at: float = 0.0
    exchanged_at: str = ""
    problems: list[str] = []


class Report(Record):
    remote: str = ""
    last_exchange: str = ""
    problems: list[str] = []

    @property
    def summary(self) -> str:
        when = f"{self.last_exchange[:16]}Z" if self.last_exchange else "none yet"
        return f"{self.remote}; last exchange: {when}"


def read() -> Link:
    return record_files.read(Link, layout.LINK.path())


def save(link: Link) -> None:
    record_files.write(layout.LINK.path(), link, durable=True)


def report() -> Report:
    link = read()
    return Report(remote=redact(link.url), last_exchange=link.exchanged_at, problems=link.problems)


def set_remote(url: str) -> None:
    if not url.strip() or url.startswith("-") or not url.isprintable():
        raise CuecardError("--remote takes a git URL, the path of a bare repository, or `off`")
    _point_at(os.path.abspath(url) if os.path.isdir(url) else url)


def turn_off() -> None:
    _point_at("")


def _point_at(url: str) -> None:
    root.prepare()
    with locks.lane("sync"):
        old = read()
        if url != old.url:
            machine = old.machine or lineage.new_name()
            save(Link(url=url, machine=machine, verdicts=old.verdicts, honoured=old.honoured))
