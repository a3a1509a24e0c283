"""The folder into which the zipapp unpacks itself."""

from __future__ import annotations

import contextlib
import os
import shutil
from typing import Any

from cuecard.base import files
from cuecard.install import source


def folder() -> str:
    """Ask `start.py`, which alone decides where it is."""
    start: dict[str, Any] = {}
    exec(source.script("start.py"), start)
    return os.path.dirname(str(start["cache_folder"](source.bundle())))


def remove(cache: str) -> None:
    """Remove every build. We run from one, so nothing of ours can be imported afterwards."""
    for build in files.listing(cache):
        if os.path.isdir(os.path.join(build, "site-packages", "cuecard")):
            shutil.rmtree(build, ignore_errors=True)  # Windows keeps a file that is open.
    with contextlib.suppress(OSError):
        files.remove(os.path.join(cache, "lock"))
        os.rmdir(cache)
