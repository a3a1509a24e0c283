"""Finding which of many fixed strings a text holds, without `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class Needles:
    """One look for a stem rules out all the strings that hold it. Stems only save time."""

    def __init__(self, strings: Iterable[str], stems: tuple[str, ...]) -> None:
        self._by_stem: dict[str, list[str]] = {}
        rest = list(dict.fromkeys(strings))
        for stem in (*stems, ""):  # Every text holds the last.
            self._by_stem[stem] = [string for string in rest if stem in string]
            rest = [string for string in rest if stem not in string]

    def found_in(self, text: str) -> set[str]:
        found = set()
        for stem, strings in self._by_stem.items():
            if stem in text:
                for string in strings:
                    if string in text:
                        found.add(string)
        return found
