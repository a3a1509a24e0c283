"""The chats in which something sounded lasting. They are learned from as soon as they go quiet."""

from __future__ import annotations

import os
import time

from cuecard.base import clock, files, record_files
from cuecard.base.digest import chat_name
from cuecard.base.record import Record
from cuecard.chats import live_chats
from cuecard.chats.chat_files import Chat
from cuecard.config.settings import Settings
from cuecard.store import layout


class Hinted(Record):
    path: str = ""
    host: str = ""
    session: str = ""
    has_ended: bool = False

    def seconds_to_quiet(self, settings: Settings) -> float:
        quiet = settings.quiet_ms / 1000
        last_sign = files.modified(live_chats.path_of(self.host, self.session))
        if self.has_ended or not clock.within(last_sign, quiet):
            return 0
        return last_sign + quiet - time.time()


def _path(host: str, session: str) -> str:
    return layout.HINTED.path(chat_name(host, session) + ".json")


def add(chat: Chat) -> None:
    entry = Hinted(path=chat.path, host=chat.host, session=chat.session)
    record_files.write(_path(chat.host, chat.session), entry)


def mark_ended(chat: Chat) -> None:
    path = _path(chat.host, chat.session)
    if os.path.exists(path):
        record_files.write(path, record_files.read(Hinted, path).replace(has_ended=True))


def waiting() -> list[Hinted]:
    return [record_files.read(Hinted, path) for path in layout.HINTED.listing(".json")]


def remove(entry: Hinted) -> None:
    files.remove(_path(entry.host, entry.session))
