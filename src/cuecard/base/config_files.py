"""JSON files that people edit."""

from __future__ import annotations

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError, explain
from cuecard.base.jsontext import Json
from cuecard.base.limits import CONFIG_BYTES, MB

_STRING = r'("(?:[^"\\\n]|\\.)*"?)'


def read(path: str, *, to_rewrite: bool = False) -> Json:
    """Read a JSON object; a missing or blank file is an empty one.

    Comments and trailing commas are accepted unless the caller means to write the file
    back, which would lose them.
    """
    if files.size(path) > CONFIG_BYTES:
        raise CuecardError(f"{path} is larger than {CONFIG_BYTES // MB} MB")
    try:
        text = files.read_typed(path)
    except OSError as error:
        raise CuecardError(f"cannot read {explain(error)}") from error
    return parse(path, text, to_rewrite=to_rewrite)


def parse(path: str, text: str, *, to_rewrite: bool = False) -> Json:
    """Read such a file's text. Errors name it by `path`."""
    if not text.strip():
        return {}
    try:
        value = jsontext.loads(text)
    except ValueError:
        value = _parse_slowly(path, text if to_rewrite else _without_extras(text))
    if not isinstance(value, dict):
        raise CuecardError(f"{path}, line 1: expected a JSON object")
    return value


def read_or_empty(path: str) -> Json:
    try:
        return read(path)
    except CuecardError:
        return {}


def render(value: Json) -> str:
    import json

    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _without_extras(text: str) -> str:
    import re

    def blank(match: re.Match[str]) -> str:
        return match[1] or "\n" * match[0].count("\n")

    text = re.sub(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", blank, text, flags=re.DOTALL)
    return re.sub(_STRING + r"|,(?=\s*[}\]])", blank, text)


def _parse_slowly(path: str, text: str) -> object:
    import json

    try:
        return json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise CuecardError(f"{path}, line {error.lineno}: not plain JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise CuecardError(f"{path}: nested too deeply, or holds too long a number") from error
