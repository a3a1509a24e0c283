"""Things to tell the user once, the next time a host will carry them."""

from __future__ import annotations

import os

from cuecard.base import clock, files, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.model.scopes import GLOBAL
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from cuecard.model.erasures import Erasure


class Notice(Record):
    key: str = ""
    text: str = ""
    scope: str = ""
    rule: str = ""  # A new rule's id. Its words are looked up when it is told.
    guards: str = ""


def _name(key: str) -> str:
    return sha(key, 24) + ".json"


def post(
    key: str, text: str, *, scope: str = GLOBAL, every: float = 0, rule: str = "", guards: str = ""
) -> None:
    """Queue a notice, unless it was told before (or, given `every`, that recently)."""
    told_at = files.modified(layout.DELIVERED_NOTICES.path(_name(key)))
    if not told_at or (every and not clock.within(told_at, every)):
        notice = Notice(key=key, text=text, scope=scope, rule=rule, guards=guards)
        record_files.write(layout.NOTICES.path(_name(key)), notice)


def waiting(scopes: Collection[str]) -> list[Notice]:
    found = [record_files.read(Notice, path) for path in layout.NOTICES.listing(".json")]
    return [notice for notice in found if notice.scope in scopes]


def was_told(key: str) -> bool:
    return os.path.exists(layout.DELIVERED_NOTICES.path(_name(key)))


def mark_told(key: str) -> None:
    files.write(layout.DELIVERED_NOTICES.path(_name(key)), "{}\n", durable=False)
    files.remove(layout.NOTICES.path(_name(key)))


def withdraw(key: str) -> None:
    """Drop a notice whose cause is gone, so that it is told again if the cause returns."""
    files.remove(layout.NOTICES.path(_name(key)))
    files.remove(layout.DELIVERED_NOTICES.path(_name(key)))


def erase(erasure: Erasure) -> None:
    for notice in waiting(erasure.projects):
        files.remove(layout.NOTICES.path(_name(notice.key)))
