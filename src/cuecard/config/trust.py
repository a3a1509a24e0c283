"""Whether a project's config file may redirect a key or chats."""

from __future__ import annotations

import os

from cuecard.base import files, jsontext, paths, record_files
from cuecard.base.digest import sha
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.config import options
from cuecard.store import layout


class _Approval(Record):
    path: str = ""


class _Tracking(Record):
    """Whether git tracks a file, kept because asking is slow."""

    stamp: str = ""
    tracked: bool = True


def sensitive(layer: Json) -> Json:
    return {key: layer[key] for key in options.NEED_TRUST if jsontext.as_str(layer.get(key))}


def withheld(path: str, layer: Json) -> list[str]:
    """List the keys of a project file that wait for the user's approval."""
    values = sensitive(layer)
    if not values or os.path.exists(_approval(path, values)):
        return []
    if _came_with_repository(path):
        return list(values)
    sends_own_key = "apiKey" in values and not paths.env("SUPERMEMORY_API_KEY")
    if "baseUrl" in values and not sends_own_key:
        return ["baseUrl"]
    return []


def approve(path: str, layer: Json) -> None:
    """Trust these values in this file. Changing any of them asks again."""
    record_files.write(_approval(path, sensitive(layer)), _Approval(path=path), durable=True)


def _approval(path: str, values: Json) -> str:
    name = sha(os.path.realpath(path) + jsontext.dumps(values), 32)
    return layout.TRUSTED.path(name + ".json")


def _came_with_repository(path: str) -> bool:
    real = os.path.realpath(path)
    checkout = paths.checkout_root(os.path.dirname(real))
    if not checkout:
        return False
    cache = layout.PROJECT_CACHE.path(sha(path, 32) + ".tracked.json")
    stamp = files.stamp(path) + files.stamp(os.path.join(checkout, ".git", "index"))
    known = record_files.read(_Tracking, cache)
    if known.stamp != stamp:
        from cuecard.base import git

        # Only git's clear "no" counts. The case is ignored as some file systems ignore it.
        relative = os.path.relpath(real, checkout)
        listed = git.ask(checkout, "ls-files", "--", ":(icase,literal)" + relative)
        known = _Tracking(stamp=stamp, tracked=listed != "")
        if os.access(layout.STATE.path(), os.W_OK):
            record_files.write(cache, known)
    return known.tracked
