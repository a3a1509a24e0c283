"""The store's folder: making it, and refusing one from a newer release."""

from __future__ import annotations

import os

from cuecard.core import files, paths
from cuecard.core.errors import CuecardError
from cuecard.core.version import FORMAT

PRIVATE_FOLDERS = ("state", "chats", "index", "journal", "spool", "outbox")


def check() -> None:
    found = files.read_state(paths.store("cuecard.json"), v=0)["v"]
    if found > FORMAT:
        raise CuecardError(
            f"{paths.store()} was written by a newer Cuecard (format {found}, this one reads "
            f"{FORMAT}) and is left untouched: update Cuecard"
        )


def prepare() -> None:
    """Make the store ready for writing."""
    check()
    for name in PRIVATE_FOLDERS:
        if not os.path.exists(ignore := paths.store(name, ".gitignore")):
            files.write(ignore, "*\n", durable=False)
    if not os.path.exists(paths.store("cuecard.json")):
        os.chmod(paths.store(), 0o700)
        files.write_state(paths.store("cuecard.json"), {})


def is_paused() -> bool:
    return os.path.exists(paths.state("paused"))
