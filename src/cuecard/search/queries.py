"""What to look for, taken from a prompt or a search."""

from __future__ import annotations

from cuecard.search import phrases, terms
from cuecard.search.vocabulary import COMMON, STOP

_LONG_CHARS = 2000  # Most of a longer prompt was pasted.
_OUTLINED_CHARS = 300  # Set phrases are looked for only at the start.
_LEAST_LINE_CHARS = 40
_MOST_LINE_CHARS = 200
# Each word and pair costs a lookup.
_MOST_WORDS = 24
_MOST_WORDS_IF_LONG = 12
_MOST_PAIRS = 8
ERROR_MARKS = ("Error: ", "error: ", "Exception: ", "panic: ", "fatal: ", "ERROR: ")
_ERROR_WITHIN_CHARS = 10_000
_COMMON_WEIGHT = 0.7  # An everyday word says less, even where a small store holds it once.


class Query:
    """Words with their weights before any index is asked, and phrases."""

    def __init__(self, text: str) -> None:
        self.whole = text
        self.outline = phrases.outline(text[:_OUTLINED_CHARS])
        self.is_long = len(text) > _LONG_CHARS
        parts = _telling_lines(text.strip()) if self.is_long else [text]
        self.text = "\n".join(parts)  # What is searched for.
        sequences = [_sequence(part) for part in parts]
        most = _MOST_WORDS_IF_LONG if self.is_long else _MOST_WORDS
        self.words = {word: _weight(word) for word in _by_promise(sequences)[:most]}
        self.pairs: list[tuple[str, str]] = []
        for sequence in sequences:
            for pair in zip(sequence, sequence[1:]):
                if self.words.keys() >= set(pair) and pair not in self.pairs:
                    self.pairs.append(pair)
        del self.pairs[_MOST_PAIRS:]

    def leave_out(self, stems: set[str]) -> None:
        kept = [word for word in self.words if terms.stem(word) not in stems]
        self.words = {word: self.words[word] for word in kept}
        self.pairs = [pair for pair in self.pairs if self.words.keys() >= set(pair)]


def _by_promise(sequences: list[list[str]]) -> list[str]:
    """Order distinct words: those near either end of a part, and not everyday ones, first."""
    ranked: dict[str, tuple[float, str]] = {}
    for sequence in sequences:
        distinct = {terms.stem(word) + word[7:-3]: word for word in sequence if word}
        for place, (key, word) in enumerate(distinct.items()):
            depth = min(place, len(distinct) - place)
            ranked.setdefault(key, (depth / _weight(word) ** 2, word))
    return [word for _, word in sorted(ranked.values(), key=lambda pair: pair[0])]


def _telling_lines(text: str) -> list[str]:
    """What a long prompt wants is at its ends, or in the error that it shows."""
    least = _LEAST_LINE_CHARS
    head = text[:_MOST_LINE_CHARS]
    tail = text[-_MOST_LINE_CHARS:]
    lines = [
        head[:least] + head[least:].partition("\n")[0],
        tail[:-least].rpartition("\n")[2] + tail[-least:],
    ]
    places = {text.find(mark, 0, _ERROR_WITHIN_CHARS) for mark in ERROR_MARKS} - {-1}
    if places:
        at = min(places)
        name = text[max(0, at - least) : at].rpartition("\n")[2].rpartition(" ")[2]
        lines.append(name + text[at : at + _MOST_LINE_CHARS].partition("\n")[0])
    return lines


def _sequence(text: str) -> list[str]:
    """Return the words in order, with a gap where no phrase may run."""
    sequence: list[str] = []
    for word in terms.words(text):
        parts = terms.humps(word[:80])
        if len(parts) > 1:
            sequence += [word, ""]
        sequence += parts
    return [_content(word.lower()) for word in sequence]


def _content(word: str) -> str:
    is_letter = len(word) == 1 and word.isascii()
    if word in STOP or is_letter or len(word) > 64:
        return ""
    return word


def _weight(word: str) -> float:
    forms = [word]
    if word.endswith(("s", "ed", "ing")):
        forms += [word[:-1], word[:-2], word[:-3], word[:-3] + "e"]
    is_small_number = word.isdigit() and len(word) < 3
    if is_small_number or terms.is_cjk(word[0]) or not COMMON.isdisjoint(forms):
        return _COMMON_WEIGHT
    return 1.0
