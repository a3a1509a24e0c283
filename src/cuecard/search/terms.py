"""Words as the index knows them: identifiers split and whole, unspaced scripts in pairs."""

from __future__ import annotations

from cuecard.search.vocabulary import STOP

# Thai, Lao and Khmer count as CJK here: they too have no spaces between words.
_CJK = "\u0e00-\u0eff\u1100-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_CJK_RANGES = [(_CJK[i], _CJK[i + 2]) for i in range(0, len(_CJK), 3)]
_SUFFIXES = ("ing", "ies", "ed", "es", "s", "e", "y")
_IN_EVERY_FORM = ("ss", "ay", "ey", "oy", "uy")  # As in `classes` and `deployed`.
_SIGNS_AS_SPACES = bytes(b if bytes([b]).isalnum() else 32 for b in range(256))
_CASES = bytes(65 if 65 <= b <= 90 else 97 if 97 <= b <= 122 else 32 for b in range(256))


def is_cjk(char: str) -> bool:
    return char >= "\u0e00" and any(low <= char <= high for low, high in _CJK_RANGES)


def _pairs(run: str) -> list[str]:
    # SQLite's tokenizer would split a pair at a vowel sign or a tone mark.
    run = "".join(filter(str.isalnum, run))
    if not run:
        return []
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


def humps(word: str) -> list[str]:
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


def _camel_case_parts(text: str) -> list[str]:
    """Find them in a copy that shows only each letter's case, as `find` is quicker than a loop."""
    shape = text.encode("ascii", "replace").translate(_CASES).replace(b"AAa", b"aAa") + b" "
    parts = []
    end = 0
    while (hump := shape.find(b"aA", end)) >= 0:
        start = shape.rfind(b" ", 0, hump) + 1
        end = shape.find(b" ", hump)
        parts += humps(text[start : min(end, start + 80)])
    return parts


def for_index(text: str) -> str:
    """Add what SQLite's tokenizer would miss. It splits `snake_case` and paths itself."""
    parts = _camel_case_parts(text)
    if not text.isascii():
        import re

        text = re.sub(f"[{_CJK}]+", lambda run: f" {' '.join(_pairs(run[0]))} ", text)
    return f"{text}\n{' '.join(parts)}" if parts else text


def words(text: str) -> list[str]:
    """Split text at everything but letters and digits, keeping the case."""
    if text.isascii():
        return text.encode().translate(_SIGNS_AS_SPACES).decode().split()
    found: list[str] = []
    for chunk in text.split():
        if chunk.isascii():
            found += words(chunk)
            continue
        for word in _spaced(chunk).split():
            found += _pairs(word) if is_cjk(word[0]) else [word]
    return found


def _spaced(chunk: str) -> str:
    """Put a space for each sign, and between CJK and other letters. Combining marks stay."""
    spaced = ""
    was_cjk = False
    for char in chunk:
        if is_cjk(char) != was_cjk:
            spaced += " "
            was_cjk = not was_cjk
        is_letter = char.isalnum() or "\u0300" <= char <= "\u0eff" or "\u1780" <= char <= "\u17d3"
        spaced += char if is_letter else " "
    return spaced


def uninflected(word: str) -> str:
    word = word.lower()
    if not word.endswith(_SUFFIXES) or word.endswith(_IN_EVERY_FORM):
        return word
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word[: -len(suffix)]
    return word


def stem(word: str) -> str:
    """Cut a word roughly, for comparing texts outside the index."""
    return uninflected(word)[:7]


def stems(text: str) -> set[str]:
    return set(map(stem, set(map(str.lower, words(text))) - STOP))


def share(text: str, other: str) -> float:
    """Return how much of a text's words the other holds too."""
    own = stems(text)
    return len(own & stems(other)) / (len(own) or 1)
