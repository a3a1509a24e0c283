"""Living beside cursor-memory: its hooks, and the locks that its runs leave."""

from __future__ import annotations

import os

from cuecard.core import clock, config_files, files, jsontext, paths
from cuecard.core.settings import Settings
from cuecard.hosts import cursor

_HOOK_SCRIPTS = ("memory-session-start.js", "memory-capture.js")
WAITING = (
    "cursor-memory's hooks are still installed, so Cuecard's model learning waits. "
    "`cuecard install` takes over from them."
)


def runs_its_hook(command: str) -> bool:
    return any(script in command for script in _HOOK_SCRIPTS)


def is_installed() -> bool:
    hooks = jsontext.dumps(config_files.read_or_empty(cursor.wiring()[0]).get("hooks"))
    return runs_its_hook(hooks)


def locks(settings: Settings) -> dict[str, bool]:
    """Return each of its lock files, and whether it is fresh."""
    spans = dict.fromkeys(
        files.listing(paths.store("raw", "stage1"), ".lock"), "extractLockStaleMs"
    )
    spans[paths.state("consolidate.lock")] = "lockStaleMs"
    return {
        path: clock.within(files.modified(path), settings[key] / 1000)
        for path, key in spans.items()
        if os.path.exists(path)
    }
