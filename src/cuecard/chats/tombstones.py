"""Chats, turns and projects that must never come back. Ids only, no text."""

from __future__ import annotations

from cuecard.base import clock, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from cuecard.model.turns import Turn


class Tombstone(Record):
    kind: str = ""  # chat, turn, project or pitfall; and see `recall/muting.py`.
    id: str = ""  # A hash of its id.
    at: str = ""


def id_of(name: str) -> str:
    return sha(name, 24)


def read(holding: str = "") -> list[Tombstone]:
    return record_files.read_lines(Tombstone, layout.TOMBSTONES.path(), holding)


def add(kind: str, names: Collection[str]) -> None:
    stones = [Tombstone(kind=kind, id=id_of(name), at=clock.iso()) for name in sorted(names)]
    if stones:
        record_files.append(layout.TOMBSTONES.path(), stones)


def merge(others: list[Tombstone]) -> None:
    """Put those that we lack before our own, which stay the latest word."""
    own = read()
    known = {(stone.kind, stone.id) for stone in own}
    if new := [stone for stone in others if (stone.kind, stone.id) not in known]:
        record_files.write_lines(layout.TOMBSTONES.path(), new + own)


class Tombstones:
    def __init__(self) -> None:
        self._since = {(stone.kind, stone.id): stone.at for stone in read()}

    def since(self, kind: str, name: str) -> str:
        """Return when a `chat`, `turn` or `project` was forgotten, if it was."""
        return self._since.get((kind, id_of(name)), "") if self._since else ""

    def cover(self, session: str, turn_id: str) -> bool:
        return bool(self.since("chat", session) or self.since("turn", turn_id))

    def allow(self, tag: str, session: str, turn: Turn) -> bool:
        """Say whether a turn may be stored. A forgotten project takes new turns only."""
        cut = self.since("project", tag)
        return not self.cover(session, turn.id) and (not cut or turn.at > cut)
