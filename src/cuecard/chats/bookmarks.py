"""How far each chat's transcript has been read."""

from __future__ import annotations

from cuecard.base import record_files
from cuecard.base.digest import chat_name
from cuecard.base.record import Record
from cuecard.chats.stored_turns import Settled
from cuecard.store import layout

_MOST_UNPACKED = 100


class Bookmark(Record):
    path: str = ""
    stamp: str = ""  # The transcript's, when it was read to its end.
    # Where the last turn starts, and a fingerprint of that place. Only the host can read these.
    offset: int = 0
    anchor: str = ""
    counts: dict[str, int] = {}  # How often each prompt came before that place.
    last: str = ""  # The id of the turn at that place.
    # What a long chat has gathered, in forms that are quick to load.
    packed_counts: str = ""  # Each is ` HASH:COUNT`. A later one overrules, and `counts` all.
    settled: Settled | None = None


class Counts(dict[str, int]):
    """How often each prompt came, by its hash. Only those that were set are listed."""

    def __init__(self, bookmark: Bookmark) -> None:
        super().__init__(bookmark.counts)
        self._packed = bookmark.packed_counts

    def __missing__(self, prompt_hash: str) -> int:
        _, found, rest = self._packed.rpartition(f" {prompt_hash}:")
        count = rest.partition(" ")[0]
        return int(count) if found and count.isdecimal() else 0

    def every(self) -> dict[str, int]:
        packed = [entry.partition(":")[::2] for entry in self._packed.split()]
        return {prompt: int(count) for prompt, count in packed if count.isdecimal()} | self


def anchored(bookmark: Bookmark, anchor: str) -> str:
    """Return a transcript's anchor as the bookmark holds it.

    A release that knows no packed counts then finds it changed, and counts from the start.
    """
    return f"{anchor}+{len(bookmark.packed_counts)}" if bookmark.packed_counts else anchor


def set_counts(bookmark: Bookmark, counts: Counts) -> None:
    bookmark.counts = {prompt: count for prompt, count in counts.items() if count > 0}
    if len(bookmark.counts) > _MOST_UNPACKED:
        entries = (f" {prompt}:{count}" for prompt, count in bookmark.counts.items())
        bookmark.packed_counts += "".join(entries)
        bookmark.counts = {}


def _path(host: str, session: str) -> str:
    return layout.BOOKMARKS.path(chat_name(host, session) + ".json")


def read(host: str, session: str) -> Bookmark:
    return record_files.read(Bookmark, _path(host, session))


def save(host: str, session: str, bookmark: Bookmark) -> None:
    record_files.write(_path(host, session), bookmark)
