"""What is done once to a store that an earlier release wrote. Each step can be repeated."""

from __future__ import annotations

import os

from cuecard.base import files, redact
from cuecard.store import layout

# By its mark, a module of this package with a function `settle`. Hooks run these.
_STEPS = {f"tables-{redact.VERSION}": "stale_tables", "guessed_rules": "guessed_rules"}


def run_due() -> None:
    if os.path.exists(layout.MARKER.path()):
        for step in _STEPS:
            if not os.path.exists(layout.MIGRATED.path(step)):
                _run(step)


def run_all() -> None:
    """An export may come from any release."""
    for step in _STEPS:
        _run(step)


def _run(step: str) -> None:
    __import__(f"cuecard.userdata.{_STEPS[step]}", fromlist=["settle"]).settle()
    files.write(layout.MIGRATED.path(step), "", durable=False)
