"""JSON without importing `json`, which pulls in `re` and doubles a hook's start-up time."""

from __future__ import annotations

from cuecard.base.limits import NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # What comes from outside: payloads, transcript rows, MCP and REST.
    Json = dict[str, Any]
    Scanner = Callable[[str, int], tuple[Any, int]]
    Encoder = Callable[[object, bool], str]
else:
    Json = dict


class _Options:
    """What the C scanner reads from a `json.JSONDecoder`."""

    strict = False
    array_hook = None
    object_hook = None
    object_pairs_hook = None
    parse_float = float
    parse_int = int
    parse_constant = float


def _private_codec() -> tuple[Scanner, Encoder]:
    """Use the C module behind `json`, and prove that it still works as we expect."""
    native = __import__("_json")
    scan = native.make_scanner(_Options)
    encoders = {
        ascii_only: native.make_encoder(None, None, quote, None, ":", ",", False, False, True)
        for ascii_only, quote in (
            (True, native.encode_basestring_ascii),
            (False, native.encode_basestring),
        )
    }

    def encode(value: object, ascii_only: bool) -> str:
        return "".join(encoders[ascii_only](value, 0))

    probe = '{"a":[1,null]}'
    if encode(scan(probe, 0)[0], True) != probe:
        raise ValueError("the private codec has changed")
    return scan, encode


def _public_codec() -> tuple[Scanner, Encoder]:
    import json

    def encode(value: object, ascii_only: bool) -> str:
        return json.dumps(value, ensure_ascii=ascii_only, separators=(",", ":"))

    return json.JSONDecoder(strict=False).raw_decode, encode


try:
    _scan, _encode = _private_codec()
except Exception:  # It is private, so any release of Python may change it in any way.
    _scan, _encode = _public_codec()


def dumps(value: object, *, ascii_only: bool = False) -> str:
    return _encode(value, ascii_only)


def first_value(text: str) -> tuple[Any, str]:
    """Parse the value that `text` starts with; return it and the rest."""
    text = text.lstrip()
    try:
        value, end = _scan(text, 0)
    except RecursionError:
        raise ValueError(f"nested deeper than {NESTING} levels") from None
    # Before 3.12 the scanner fails with SystemError unless `json.decoder` is loaded.
    except (StopIteration, SystemError, ValueError):
        raise ValueError("not valid JSON") from None
    return value, text[end:]


def loads(text: str) -> Any:
    value, rest = first_value(text)
    if rest.strip():
        raise ValueError("text after the JSON value")
    return value


def object_in(text: str | bytes) -> Json:
    """Parse a JSON object; anything else counts as an empty one."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "replace")
    try:
        value, rest = first_value(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) and not rest.strip() else {}


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(NESTING + 1):
        nested = [item for item in level if isinstance(item, (dict, list))]
        if not nested:
            return
        level = []
        for item in nested:
            level += item.values() if isinstance(item, dict) else item
    raise ValueError(f"nested deeper than {NESTING} levels")


def as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_str(*values: object) -> str:
    """Return the first value that is a string with something in it."""
    for value in values:
        if isinstance(value, str) and value and not value.isspace():
            return value
    return ""


def first_str(fields: Json, *keys: str) -> str:
    """Return the first of these fields that is a string with something in it."""
    for key in keys:
        value = fields.get(key)
        if isinstance(value, str) and value and not value.isspace():
            return value
    return ""


def strings(value: object) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]


def dicts(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
