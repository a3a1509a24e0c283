"""Whether all that is stored has been through today's redaction."""

from __future__ import annotations

import os

from cuecard.base import files, redact
from cuecard.store import layout


def _path() -> str:
    return layout.MIGRATED.path(f"redaction-{redact.VERSION}")


def is_behind() -> bool:
    return not os.path.exists(_path())


def set_current() -> None:
    files.write(_path(), "")
