"""Today's model calls and tokens, and the cap on them."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from cuecard.core import files, paths

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def _path() -> str:
    return paths.state("model-usage.json")


def today() -> Json:
    fresh = {"day": time.strftime("%Y-%m-%d"), "calls": 0, "tokens": 0}
    found = files.read_state(_path(), **fresh)
    return {key: found[key] for key in fresh} if found["day"] == fresh["day"] else fresh


def add(*, calls: int = 0, tokens: int = 0) -> None:
    used = today()
    files.write_state(
        _path(), {**used, "calls": used["calls"] + calls, "tokens": used["tokens"] + tokens}
    )
