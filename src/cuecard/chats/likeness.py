"""Telling whether the hooks, a transcript and the store speak of the same turn."""

from __future__ import annotations

from cuecard.base.redact import clean
from cuecard.model.turns import Turn

# Windows' pages for Western, Central European, Cyrillic, Chinese, Japanese and Korean text.
_CODE_PAGES = (
    "cp1252", "cp437", "cp850", "cp1250", "cp852", "cp1251", "cp866", "gbk", "cp950", "cp932",
    "cp949",
)  # fmt: skip
_COMPARED_CHARS = 200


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


def _foreign_characters(text: str) -> set[str]:
    return {char for char in text if not char.isascii()} - {"\ufffd"}


def is_garbled(copy: str, original: str) -> bool:
    """Say whether a hook's copy is this text as PowerShell mangles it: in a code page, or as ?."""
    if original.isascii():
        return False
    start = copy[:_COMPARED_CHARS]
    if start.isascii():
        return "??" in start and _skeleton(original).startswith(_skeleton(start))
    data = original[:_COMPARED_CHARS].encode("utf-8", "replace")
    strange = _foreign_characters(start) - set(original)
    misreadings = (_foreign_characters(data.decode(page, "replace")) for page in _CODE_PAGES)
    return any(len(strange & misread) > 0.7 * len(strange) > 0 for misread in misreadings)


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


def is_all(live: Turn, written: Turn) -> bool:
    """Say whether the hooks saw a prompt, and nothing in reply that this turn lacks."""
    said = "\n".join(map(clean, written.replies))
    return bool(live.user) and all(is_within(reply, said) for reply in live.replies)


def is_stored_as(live: Turn, stored: Turn) -> bool:
    if live.user and not _same_prompt(live.user, stored.user):
        return False
    if live.key and stored.key:
        return live.key == stored.key
    said = "\n".join(stored.replies)
    return all(is_within(reply, said) for reply in live.replies)
