"""Words as the index knows them: identifiers split and whole, CJK text in pairs."""

from __future__ import annotations

from cuecard.memory.vocabulary import COMMON, STOP

_LONG_CHARS, _LEAST_LINE_CHARS, _MOST_LINE_CHARS = 2000, 40, 200
_MOST_WORDS, _MOST_WORDS_IF_LONG, _MOST_PAIRS = 24, 12, 8
_ERROR_MARKS, _ERROR_WITHIN_CHARS = ("Error: ", "error: ", "Exception: ", "panic: "), 10_000
_COMMON_WEIGHT = 0.7
_CJK = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_CJK_RANGES = [(_CJK[i], _CJK[i + 2]) for i in range(0, len(_CJK), 3)]
_CASES = bytes(65 if 65 <= b <= 90 else 97 if 97 <= b <= 122 else 32 for b in range(256))


def _is_cjk(char: str) -> bool:
    return char >= "\u1100" and any(low <= char <= high for low, high in _CJK_RANGES)


def _pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


def _humps(word: str) -> list[str]:
    """Split `parseHTTPHeader` into `parse`, `HTTP` and `Header`."""
    if word[1:].islower() or word.isupper():
        return [word]
    starts = [
        i
        for i in range(1, len(word))
        if word[i].isupper()
        and (word[i - 1].islower() or word[i + 1 : i + 3].rstrip("s").islower())
    ]
    return [word[start:end] for start, end in zip([0, *starts], [*starts, len(word)])]


def for_index(text: str) -> str:
    """Add what SQLite's tokenizer would miss. It splits `snake_case` and paths itself."""
    shape = text.encode("ascii", "replace").translate(_CASES)
    parts, end = [], 0
    if b"aA" in shape or b"AAa" in shape:
        shape = shape.replace(b"AAa", b"aAa")
        while (hump := shape.find(b"aA", end)) >= 0:
            start, end = (
                shape.rfind(b" ", 0, hump) + 1,
                (shape.find(b" ", hump) + 1 or len(text) + 1) - 1,
            )
            parts += _humps(text[start : min(end, start + 80)])
    if not text.isascii():
        import re

        text = re.sub(f"[{_CJK}]+", lambda run: f" {' '.join(_pairs(run[0]))} ", text)
    return f"{text}\n{' '.join(parts)}" if parts else text


def words(text: str) -> list[str]:
    """Split text at everything but letters and digits, keeping the case."""
    found: list[str] = []
    for chunk in text.split():
        if chunk.isalnum() and chunk.isascii():
            found.append(chunk)
            continue
        spaced, was_cjk = "", False
        for char in chunk:
            is_cjk = _is_cjk(char)
            kept = char if char.isalnum() or "\u0300" <= char <= "\u0e4e" else " "
            spaced += (" " if is_cjk != was_cjk else "") + kept
            was_cjk = is_cjk
        for word in spaced.split():
            found += _pairs(word) if _is_cjk(word[0]) else [word]
    return found


def uninflected(word: str) -> str:
    word = word.lower()
    if word.endswith(("ss", "ay", "ey", "oy", "uy")):
        return word  # Such an ending stays in every form: `classes`, `deployed`.
    for suffix in ("ing", "ies", "ed", "es", "s", "e", "y"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word[: -len(suffix)]
    return word


def stem(word: str) -> str:
    """Cut a word roughly, for comparing texts outside the index."""
    return uninflected(word)[:7]


def stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word.lower() not in STOP}


def share(text: str, other: str) -> float:
    """Return how much of a text's words the other holds too."""
    own = stems(text)
    return len(own & stems(other)) / (len(own) or 1)


class Query:
    """What to look for: words with their weights before any index is asked, and phrases."""

    def __init__(self, text: str) -> None:
        self.is_long = len(text) > _LONG_CHARS
        parts = _telling_lines(text.strip()) if self.is_long else [text]
        self.text = "\n".join(parts)
        sequences = [_sequence(part) for part in parts]
        # When there are too many, those near either end of a part and not everyday words stay.
        ranked: dict[str, tuple[float, str]] = {}
        for sequence in sequences:
            distinct = {stem(word) + word[7:-3]: word for word in sequence if word}
            for place, (key, word) in enumerate(distinct.items()):
                depth = min(place, len(distinct) - place)
                ranked.setdefault(key, (depth / _weight(word) ** 2, word))
        kept = sorted(ranked.values(), key=lambda pair: pair[0])
        most = _MOST_WORDS_IF_LONG if self.is_long else _MOST_WORDS
        self.words = {word: _weight(word) for _, word in kept[:most]}
        adjacent = dict.fromkeys(pair for run in sequences for pair in zip(run, run[1:]))
        self.pairs = [pair for pair in adjacent if self.words.keys() >= {*pair}][:_MOST_PAIRS]


def _telling_lines(text: str) -> list[str]:
    """Most of a long prompt was pasted. What it wants is at its ends, or in the error it shows."""
    head, tail, least = text[:_MOST_LINE_CHARS], text[-_MOST_LINE_CHARS:], _LEAST_LINE_CHARS
    lines = [
        head[:least] + head[least:].partition("\n")[0],
        tail[:-least].rpartition("\n")[2] + tail[-least:],
    ]
    if errors := [
        at for mark in _ERROR_MARKS if (at := text.find(mark, 0, _ERROR_WITHIN_CHARS)) >= 0
    ]:
        at = min(errors)
        name = text[max(0, at - least) : at].rpartition("\n")[2].rpartition(" ")[2]
        lines.append(name + text[at : at + _MOST_LINE_CHARS].partition("\n")[0])
    return lines


def _sequence(text: str) -> list[str]:
    """Return the words in order, with a gap where no phrase may run."""
    sequence: list[str] = []
    for word in words(text):
        parts = _humps(word[:80])
        sequence += [word, "", *parts] if len(parts) > 1 else parts
    return [_content(word.lower()) for word in sequence]


def _content(word: str) -> str:
    is_letter = len(word) == 1 and word.isascii()
    return "" if word in STOP or is_letter or len(word) > 64 else word


def _weight(word: str) -> float:
    forms = (word, word[:-1], word[:-2], word[:-3], word[:-3] + "e")
    inflected = word.endswith(("s", "ed", "ing"))
    everyday = word in COMMON or (inflected and any(form in COMMON for form in forms))
    return (
        _COMMON_WEIGHT
        if everyday or (word.isdigit() and len(word) < 3) or _is_cjk(word[0])
        else 1.0
    )
