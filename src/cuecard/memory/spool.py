"""Work that a hook has acknowledged and the worker has yet to do. Entries are redacted."""

from __future__ import annotations

import os
import time

from cuecard.core import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def add(entry: Json) -> None:
    name = f"{time.time_ns():020d}-{os.getpid()}.json"
    files.write_state(paths.store("spool", name), entry)


def waiting() -> list[str]:
    return files.listing(paths.store("spool"), ".json")


def read(path: str) -> Json:
    """Read an entry, or the part of a chat's state that has the same fields."""
    texts = ("host", "session", "workspace", "transcript", "moment", "turn", "prompt", "reply")
    return files.read_state(
        path,
        **dict.fromkeys((*texts, "at", "branch", "learn"), ""),
        size=0, tries=0, completed=True, counted=False, paused=False, share={},
    )  # fmt: skip


def set_aside(path: str) -> None:
    files.make_folder(paths.store("spool", "failed"))
    files.replace(path, paths.store("spool", "failed", os.path.basename(path)))


def failed() -> list[str]:
    return files.listing(paths.store("spool", "failed"), ".json")
