"""Things to tell the user once, the next time a host will carry them."""

from __future__ import annotations

import os

from cuecard.core import clock, files, paths
from cuecard.core.digest import sha
from cuecard.core.project import GLOBAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def _path(folder: str, key: str) -> str:
    return paths.state(folder, sha(key, 24) + ".json")


def post(key: str, text: str, *, scope: str = GLOBAL, every: float = 0, rule: str = "") -> None:
    """Queue a notice, unless it was told before (or, given `every`, that recently)."""
    told = files.modified(_path("told", key))
    if not told or (every and not clock.within(told, every)):
        notice = {"key": key, "text": text, "scope": scope, "rule": rule}
        files.write_state(_path("notices", key), notice)


def waiting(scopes: list[str] | None = None) -> list[Json]:
    found = [
        files.read_state(path, key="", text="", scope="", rule="")
        for path in files.listing(paths.state("notices"), ".json")
    ]
    return [notice for notice in found if scopes is None or notice["scope"] in scopes]


def was_told(key: str) -> bool:
    return os.path.exists(_path("told", key))


def mark_told(key: str) -> None:
    files.write_state(_path("told", key), {})
    files.remove(_path("notices", key))


def withdraw(key: str) -> None:
    """Drop a notice whose cause is gone, so that it is told again if the cause returns."""
    files.remove(_path("notices", key))
    files.remove(_path("told", key))
