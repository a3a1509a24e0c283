"""Finding programs, and starting ourselves again in the background."""

from __future__ import annotations

import os
import sys

NO_WINDOW = 0x08000000 if sys.platform == "win32" else 0
NEW_GROUP = 0x00000200 if sys.platform == "win32" else 0
# Set for a model's own run, whose hooks and MCP server must do nothing.
CHILD_MARKER = "CUECARD_CHILD"
SCRATCH_PREFIX = "cuecard-model-"


def find_program(name: str, *also_in: str) -> str:
    """Search PATH, but never the working directory: that is someone's repository."""
    suffixes = (".exe", ".cmd") if sys.platform == "win32" else ("",)
    for folder in (*os.environ.get("PATH", os.defpath).split(os.pathsep), *also_in):
        for suffix in suffixes:
            path = os.path.join(folder, name + suffix)
            if os.path.isabs(path) and os.access(path, os.X_OK) and os.path.isfile(path):
                return path
    return ""


def is_model_run() -> bool:
    return bool(os.environ.get(CHILD_MARKER))


def running_bundle() -> str:
    """Return the zipapp that we run from, if we do."""
    return str(getattr(sys, "_cuecard_bundle", ""))


def own_command() -> list[str]:
    if bundle := running_bundle():
        return [sys.executable, "-I", "-S", bundle]
    site = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    code = f"import sys;sys.path.append({site!r});import cuecard.__main__ as m;sys.exit(m.main())"
    return [sys.executable, "-I", "-c", code]


def start_worker() -> bool:
    """Start the worker in its own session, holding none of the host's pipes."""
    if os.environ.get("CUECARD_NO_WORKER") == "1":
        return False  # The work waits for `sync`.
    command = [*own_command(), "worker"]
    if sys.platform == "linux":
        silent = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)]
        try:
            os.posix_spawn(command[0], command, os.environ, file_actions=silent, setsid=True)
        except NotImplementedError:
            _start_portably(command)
    else:
        _start_portably(command)
    return True


def _start_portably(command: list[str]) -> None:
    from subprocess import DEVNULL, Popen

    Popen(
        command,
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
        creationflags=NO_WINDOW | NEW_GROUP,
    )
