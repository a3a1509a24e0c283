"""Asking git about a checkout."""

from __future__ import annotations

import os
import subprocess

from cuecard.base import process

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def ask(folder: str, *args: str, env: dict[str, str] | None = None) -> str | None:
    """Run git in `folder`. Return its trimmed output, or None if it failed or is missing."""
    program = process.find_program("git")
    if not program or not os.path.isdir(folder):
        return None
    inherited = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    try:
        done = subprocess.run(
            [program, "-c", "core.fsmonitor=false", *args],
            cwd=folder,
            env=env or inherited,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=False,
            creationflags=process.NO_WINDOW,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode("utf-8", "replace").strip()
