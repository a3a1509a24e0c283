"""Shortening a command to what a reader needs of it."""

from __future__ import annotations

import re

from cuecard.base.text import clip, one_line

_CHARS = 150
_DOCUMENT = re.compile(r"""(?s)(<<-? ?['"]?(\w+)[^\n]*)\n.*?(?:\n\2\b|\Z)""")
_LONG_STRING = re.compile(r"""(?s)(["'])((?:(?!\1).){60})(?:(?!\1).){10,}\1""")
_LONG_PATH = re.compile(r"(?<= )\w[\w.@-]*(?:/[\w.@-]+){2,}(/[\w.@-]+)")


def brief(command: str) -> str:
    short = one_line(_DOCUMENT.sub(r"\1 …", command.replace(" 2>&1", "")))
    if len(short) > _CHARS:
        short = _LONG_PATH.sub(r"…\1", _LONG_STRING.sub(r"\1\2…\1", short))
    # A backtick would end the quotation.
    return clip(short, _CHARS).replace("`", "'")
