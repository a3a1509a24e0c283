"""Looking up a chat's stored turns by id. Of a long chat, only the end is read as a rule."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.model.turns import Turn

_OPEN_TURNS = 50  # The last few are the ones that are looked up.
_ANCHOR_BYTES = 1024

_Line = tuple[int, bytes]  # With where it starts.


class Settled(Record):
    """Which turns a chat's file holds before an offset."""

    end: int = 0
    anchor: str = ""  # A fingerprint of that place, to notice a file that was rewritten.
    ids: str = ""  # One text, as a list of thousands takes long to load.


class StoredTurns:
    """A chat's turns as they were when this was made."""

    def __init__(self, chat: Chat, settled: Settled) -> None:
        self._chat = chat
        is_in_step = settled.anchor and settled.anchor == anchor_at(chat.path, settled.end)
        self._settled = settled if is_in_step else Settled()
        self._open = _by_id(chat.raw_lines(self._settled.end))

    def __bool__(self) -> bool:
        return bool(self._open or self._settled.ids)

    def __contains__(self, turn_id: str) -> bool:
        return bool(self._lines(turn_id))

    def get(self, turn_id: str) -> Turn | None:
        merged = chat_files.merge(chat_files.parse(raw) for _, raw in self._lines(turn_id))
        return merged[0] if merged else None

    def latest(self, most: int) -> list[str]:
        """Return the ids of the last turns, the latest first."""
        begun = (turn_id for turn_id in reversed(self._open) if not self._is_settled(turn_id))
        found = list(itertools.islice(begun, most))
        if len(found) < most and self._settled.ids:
            found += reversed(self._earlier)
        return found[:most]

    def settled(self) -> Settled:
        """Return what the next reader need not read."""
        if len(self._open) < 2 * _OPEN_TURNS:
            return self._settled
        ids = list(self._open)
        end, _ = self._open[ids[-_OPEN_TURNS]][0]
        return Settled(
            end=end,
            anchor=anchor_at(self._chat.path, end),
            ids=" ".join([self._settled.ids, *ids[:-_OPEN_TURNS]]),
        )

    def _is_settled(self, turn_id: str) -> bool:
        return turn_id in self._settled.ids

    def _lines(self, turn_id: str) -> list[_Line]:
        earlier = self._earlier.get(turn_id, []) if self._is_settled(turn_id) else []
        return earlier + self._open.get(turn_id, [])

    @functools.cached_property
    def _earlier(self) -> dict[str, list[_Line]]:
        lines = self._chat.raw_lines()
        return _by_id((start, raw) for start, raw in lines if start < self._settled.end)


def _by_id(lines: Iterable[_Line]) -> dict[str, list[_Line]]:
    found: dict[str, list[_Line]] = {}
    for start, raw in lines:
        found.setdefault(chat_files.id_in(raw), []).append((start, raw))
    return found


def anchor_at(path: str, end: int) -> str:
    """Return a fingerprint of a file, and of what it holds just before an offset."""
    facts = files.facts(path)
    if not facts or not 0 < end <= facts.st_size:
        return ""
    with open(path, "rb") as file:
        start = file.seek(max(0, end - _ANCHOR_BYTES))
        return f"{facts.st_ino} {sha(file.read(end - start), 16)}"
