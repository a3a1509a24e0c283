"""Keeping text as text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


TEAM_BLOCK = "cuecard-team"
OUR_BLOCKS = (
    TEAM_BLOCK,
    "cuecard-memory",
    "cuecard-recall",
    "cuecard-notice",
    "cuecard-hint",
    "supermemory-context",
    "supermemory-recall",
    "supermemory-status",
)
_GUARDED_TAGS = ("cuecard", "supermemory", "system", "user_query")
_BIDI_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160), *_BIDI_OVERRIDES))


def printable(text: str) -> str:
    """Drop terminal escapes, other controls and lone surrogates; keep lines and tabs."""
    if text.replace("\n", "").isprintable():
        return text
    if "\x1b" in text:
        import re

        text = re.sub(r"\x1b\[[0-?]{0,32}[ -/]{0,4}[@-~]", "", text)
    return text.translate(_CONTROLS).encode("utf-8", "replace").decode()


def one_line(text: str) -> str:
    return " ".join(printable(text.replace("\r", " ")).split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def ends(text: str, length: int) -> str:
    """Shorten text from the middle: a command or an error says most at its start and its end."""
    if len(text) <= length:
        return text
    half = length // 2
    return f"{text[:half]} … {text[-half:]}"


def inert(text: str) -> str:
    """Make text safe as one line of a context block: it cannot close or open one."""
    safe, *rest = one_line(text).split("<")
    for part in rest:
        is_guarded = part.lstrip("/ ").lower().startswith(_GUARDED_TAGS)
        safe += ("&lt;" if is_guarded else "<") + part
    return safe


def without_blocks(text: str, tags: tuple[str, ...]) -> str:
    """Remove each `<tag>...</tag>` span."""
    if "</" not in text:
        return text
    for tag in tags:
        kept = []
        position = 0
        while (start := text.find(f"<{tag}>", position)) >= 0:
            if (end := text.find(f"</{tag}>", start)) < 0:
                break
            kept.append(text[position:start])
            position = end + len(tag) + 3
        text = "".join(kept) + text[position:]
    return text


def gist(text: str) -> str:
    """Reduce text to what stays the same when only case, spacing or end marks differ."""
    return " ".join(text.lower().split()).rstrip(".!。 ")


def line_bytes(line: str) -> int:
    return len(line.encode("utf-8", "replace")) + 1


def fit(lines: list[str], budget: int) -> list[str]:
    """Keep the lines that fit in `budget` bytes, in order."""
    kept = []
    for line in lines:
        if (cost := line_bytes(line)) <= budget:
            kept.append(line)
            budget -= cost
    return kept


def block(tag: str, lines: list[str]) -> str:
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])


def unique(items: Iterable[str]) -> list[str]:
    """Drop repeats and empty strings, keeping the order."""
    return [item for item in dict.fromkeys(items) if item]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
