"""What the user found of no use in a project. A search still finds it."""

from __future__ import annotations

from cuecard.chats import tombstones

_MUTED = "muted"
_UNMUTED = "unmuted"


def set_muted(tag: str, name: str, *, is_muted: bool) -> None:
    tombstones.add(_MUTED if is_muted else _UNMUTED, [f"{tag} {name}"])


def among(tag: str, names: list[str]) -> set[str]:
    """Return those that are muted. The last word on each counts."""
    if not names:
        return set()
    # Both kinds hold this word, which spares a hook the thousands that forgetting may leave.
    stones = tombstones.read(holding=_MUTED)
    if not stones:
        return set()
    latest = {stone.id: stone.kind for stone in stones}
    return {name for name in names if latest.get(tombstones.id_of(f"{tag} {name}")) == _MUTED}
