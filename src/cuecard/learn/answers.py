"""Getting a JSON object out of what a model said."""

from __future__ import annotations

import re

from cuecard.base import jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_list
from cuecard.search import terms


class TooLong(CuecardError):
    """The text did not fit the model's context. Its `room` is now smaller, so try again."""


_SHORTEST_QUOTE = 6


class BadAnswer(CuecardError):
    """The model's answer was refused whole."""


def object_with(key: str, text: str) -> Json:
    """Find the last whole object that has a list under `key`, whatever prose is around it."""
    text = text.rpartition("</think>")[2]
    found = None
    for _ in range(50):
        if not (opening := re.search(r'\{\s*"', text)):
            break
        try:
            value, text = jsontext.first_value(text[opening.start() :])
        except ValueError:
            # What is inside a broken object is not the answer, nor is a draft before it.
            raise BadAnswer("the model's answer is cut off, or is not valid JSON") from None
        if isinstance(value.get(key), list):
            found = value
    if found is None:
        raise BadAnswer(f'the model\'s answer holds no JSON object with a list of "{key}"')
    if not all(isinstance(item, dict) for item in found[key]):
        raise BadAnswer(f'the model\'s "{key}" are not all objects')
    return dict(found)


def _plain(text: str) -> str:
    return " ".join(terms.words(text.lower()))


def is_quote_of(quote: str, source: str) -> bool:
    """Only its words must match, and it may have gaps. A word or two would match anything."""
    words = _plain(source)
    is_telling = len(_plain(quote)) >= min(_SHORTEST_QUOTE, len(words)) or not quote.isascii()
    parts = [_plain(part) for part in re.split(r"…|\.\.\.", quote)]
    return is_telling and any(parts) and all(part in words for part in parts)


def numbers(value: object) -> list[int]:
    """Read references given as 3, "3", "T3" or a list of those."""
    matches = (re.fullmatch(r"\D{0,8}(\d{1,6})", str(item)) for item in as_list(value) or [value])
    return [int(match[1]) for match in matches if match]


def shape(**properties: object) -> Json:
    """Return the JSON Schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(item: object, most: int, fewest: int = 0) -> Json:
    return {"type": "array", "items": item, "minItems": fewest, "maxItems": most}
