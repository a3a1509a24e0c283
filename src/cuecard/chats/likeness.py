"""Telling whether the hooks, a transcript and the store speak of the same turn."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model import Turn


def _skeleton(text: str) -> str:
    """Reduce text to what survives a Windows code page."""
    return "".join(filter(str.isalnum, text.encode("ascii", "ignore").decode()))


def _same_prompt(one: str, other: str) -> bool:
    one = one[:2000]
    other = other[:2000]
    if one.split() == other.split():
        return True
    # PowerShell may have mangled the hook's copy.
    return not (one + other).isascii() and _skeleton(one)[:500] == _skeleton(other)[:500]


def is_within(reply: str, said: str) -> bool:
    """Say whether a reply, which may be clipped or mangled, is part of what was said."""
    start = reply[:1000].rstrip("…")
    if start in said:
        return True
    outline = _skeleton(start)
    return len(outline) > 8 and outline in _skeleton(said)


def is_written_as(live: Turn, written: Turn, stored: Turn | None) -> bool:
    """Say whether the turn that the hooks saw is this one of the transcript's."""
    key = written.key or (stored.key if stored else "")
    if live.key and live.key == key:
        # A key that only the store has came from a hook, and Cursor may use one for two prompts.
        is_key_doubtful = bool(live.user and stored and not written.key)
        return not is_key_doubtful or _same_prompt(live.user, written.user)
    has_other_key = bool(live.key and key)
    if live.user:
        return _same_prompt(live.user, written.user) and not has_other_key
    # With only a reply to go by, it ends the last turn, if that still lacks an ending.
    return not has_other_key or not written.is_finished


def is_stored_as(live: Turn, stored: Turn) -> bool:
    if live.user and not _same_prompt(live.user, stored.user):
        return False
    if live.key and stored.key:
        return live.key == stored.key
    said = "\n".join(stored.replies)
    return all(is_within(reply, said) for reply in live.replies)
