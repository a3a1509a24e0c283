"""Looking for set phrases without `re`, which a hook cannot afford. `^` is a clause's edge."""

from __future__ import annotations

from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_CLAUSE_MARKS = str.maketrans(dict.fromkeys(",;:!?()\n—", " ^ "))


def outline(text: str) -> str:
    """Reduce text to its words in small letters, with `^` between clauses."""
    text = f"{text.lower()} ".replace(". ", " ^ ").replace(" - ", " ^ ").translate(_CLAUSE_MARKS)
    clauses = (" ".join(terms.words(clause)) for clause in text.split("^"))
    return f" ^ {' ^ '.join(filter(None, clauses))} ^ "


def has_any(outlined: str, wanted: Iterable[str]) -> bool:
    return any(f" {phrase} " in outlined for phrase in wanted)
