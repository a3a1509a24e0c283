"""What the user found of no use in a project. A search still finds it."""

from __future__ import annotations

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.store import layout

_MUTED = "muted"
_UNMUTED = "unmuted"


def set_muted(tag: str, name: str, *, is_muted: bool) -> None:
    from cuecard.chats import tombstones

    tombstones.add(_MUTED if is_muted else _UNMUTED, [f"{tag} {name}"])


def among(tag: str, names: list[str]) -> set[str]:
    """Return those that are muted. The last word on each counts, and hooks need parse nothing."""
    stones = files.read_bytes(layout.TOMBSTONES.path()) if names else b""
    found = set()
    for name in names:
        before, is_named, _ = stones.rpartition(sha(f"{tag} {name}", 24).encode())
        if is_named and _UNMUTED.encode() not in before.rpartition(b"\n")[2]:
            found.add(name)
    return found
