"""Getting a JSON object out of what a model said."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from cuecard.core import jsontext
from cuecard.core.errors import CuecardError

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


class BadAnswer(CuecardError):
    """The model's answer was refused whole."""


def object_with(key: str, text: str) -> Json:
    """Find the last whole object that has a list under `key`, whatever prose is around it."""
    text, found = text.rpartition("</think>")[2], None
    for _ in range(50):
        if not (opening := re.search(r'\{\s*"', text)):
            break
        try:
            value, text = jsontext.first_value(text[opening.start() :])
        except ValueError:
            # What is inside a broken object is not the answer, nor is a draft before it.
            raise BadAnswer("the model's answer is cut off, or is not valid JSON") from None
        found = value if isinstance(value.get(key), list) else found
    if found is None:
        raise BadAnswer(f'the model\'s answer holds no JSON object with a list of "{key}"')
    if not all(isinstance(item, dict) for item in found[key]):
        raise BadAnswer(f'the model\'s "{key}" are not all objects')
    return dict(found)


def numbers(value: object) -> list[int]:
    """Read references given as 3, "3", "T3" or a list of those."""
    given = value if isinstance(value, list) else [value]
    return [
        int(found[1]) for item in given if (found := re.fullmatch(r"\D{0,8}(\d{1,6})", str(item)))
    ]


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
