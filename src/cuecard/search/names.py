"""The exact names in a text: identifiers, paths, tickets and errors, told by their shape."""

from __future__ import annotations

from cuecard.base.text import unique
from cuecard.search import terms
from cuecard.search.queries import ERROR_MARKS

_JOINERS = "_-./#"
_SHORTEST = 4
_LONGEST = 200
_FEWEST_ERROR_WORDS = 4
_MOST_ERROR_WORDS = 16
_ERROR_WITHIN_CHARS = 10_000
_OTHERS_AS_SPACES = bytes(
    b if bytes([b]).isalnum() or chr(b) in _JOINERS else 32 for b in range(256)
)


def _tokens(text: str) -> list[str]:
    spaced = text.encode("ascii", "replace").translate(_OTHERS_AS_SPACES).decode()
    return [token.lstrip("-./").rstrip(_JOINERS) for token in spaced.split()]


def _is_name(token: str) -> bool:
    parts = terms.words(token.removeprefix("v") if token[1:2].isdigit() else token)
    if not (parts and _SHORTEST <= len(token) <= _LONGEST):
        return False
    if token[0] == "#":
        return token[1:].isdigit()
    if all(part.isdigit() or len(part) == 1 for part in parts):
        return False  # A date, a version or an abbreviation.
    is_ticket = len(parts) == 2 and parts[0].isupper() and parts[1].isdigit()
    # Prose joins two words with a hyphen or a slash too, and a brand has one hump.
    is_joined = "_" in token or "." in token or len(parts) > 2
    humps = terms.humps(token) if len(parts) == 1 else []
    is_camel_case = len(humps) > 2 or (len(humps) == 2 and humps[0].islower() and len(humps[0]) > 1)
    return is_ticket or is_joined or is_camel_case


def found_in(text: str) -> list[str]:
    return unique(list(filter(_is_name, _tokens(text))))


def is_attached(text: str, name: str) -> bool:
    return any(word.startswith("@") and name in word for word in text.split())


def error_in(text: str) -> str:
    """Return the start of the first error message that a program printed, if it says enough."""
    for line in text[:_ERROR_WITHIN_CHARS].split("\n"):
        words = terms.words(line)
        for mark in ERROR_MARKS:
            if mark in line:
                start = len(terms.words(line.partition(mark)[0] + mark)) - 1
                if len(words) - start >= _FEWEST_ERROR_WORDS:
                    return " ".join(words[start : start + _MOST_ERROR_WORDS])
    return ""


def holds_error(text: str, error: str) -> bool:
    return f" {error} " in f" {' '.join(terms.words(text))} "


def holds(text: str, name: str) -> bool:
    """Say whether a text has the whole name. A longer path that ends in it counts."""
    if name not in text:
        return False
    return any(token == name or token.endswith(("/" + name, "." + name)) for token in _tokens(text))
