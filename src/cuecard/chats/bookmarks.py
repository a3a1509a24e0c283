"""How far each chat's transcript has been read."""

from __future__ import annotations

from cuecard.base import record_files
from cuecard.base.digest import chat_name
from cuecard.base.record import Record
from cuecard.store import layout


class Bookmark(Record):
    path: str = ""
    stamp: str = ""  # The transcript's, when it was read to its end.
    # Where the last turn starts, and a fingerprint of that place. Only the host can read these.
    offset: int = 0
    anchor: str = ""
    counts: dict[str, int] = {}  # How often each prompt came before that place.
    last: str = ""  # The id of the turn at that place.


def _path(host: str, session: str) -> str:
    return layout.BOOKMARKS.path(chat_name(host, session) + ".json")


def read(host: str, session: str) -> Bookmark:
    return record_files.read(Bookmark, _path(host, session))


def save(host: str, session: str, bookmark: Bookmark) -> None:
    record_files.write(_path(host, session), bookmark)
