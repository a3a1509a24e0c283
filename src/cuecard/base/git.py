"""Asking git about a checkout."""

from __future__ import annotations

import os
import subprocess

from cuecard.base import process
from cuecard.base.errors import CuecardError

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_OFFLINE = ("-c", "protocol.allow=never")  # A partial clone would fetch what it lacks.
# Whatever the user's settings say.
_PLAIN = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules")


def ask(folder: str, *args: str, env: dict[str, str] | None = None) -> str | None:
    """Run git in `folder`. Return its trimmed output, or None if it failed or is missing."""
    done = _run(folder, args, env=env)
    return None if not done or done.returncode else done.stdout.decode("utf-8", "replace").strip()


def read(folder: str, *args: str) -> str:
    """Return git's whole output, where a failure must not pass for an empty answer."""
    done = _run(folder, (*_OFFLINE, *args))
    if not done or done.returncode:
        raise _failure(folder, done)
    return done.stdout.decode("utf-8", "replace")


def grep(folder: str, pattern: str, *args: str) -> str:
    """Search text files for an extended regular expression, of any length."""
    done = _run(folder, (*_OFFLINE, "grep", *_PLAIN, "-I", "-E", "-f", "-", *args), feed=pattern)
    # It exits with 1 if nothing matches, and only complains of a file that it cannot read.
    if not done or done.returncode not in (0, 1) or b"error: " in done.stderr:
        raise _failure(folder, done)
    return done.stdout.decode("utf-8", "replace")


def _failure(folder: str, done: subprocess.CompletedProcess[bytes] | None) -> CuecardError:
    why = done.stderr.decode("utf-8", "replace").strip() if done else "it is missing or too slow"
    return CuecardError(f"git could not read {folder}: {why[:200]}")


def _run(
    folder: str, args: tuple[str, ...], *, env: dict[str, str] | None = None, feed: str = ""
) -> subprocess.CompletedProcess[bytes] | None:
    program = process.find_program("git")
    if not program or not os.path.isdir(folder):
        return None
    inherited = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    try:
        return subprocess.run(
            [program, "-c", "core.fsmonitor=false", *args],
            cwd=folder,
            env=env or {**inherited, "LANGUAGE": "en"},
            input=feed.encode(),
            capture_output=True,
            timeout=60,
            check=False,
            creationflags=process.NO_WINDOW,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
