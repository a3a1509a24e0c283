"""Work that a hook has acknowledged and the worker has yet to do. Entries are redacted."""

from __future__ import annotations

import os
import time

from cuecard.core import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


_TEXTS = (
    "host", "session", "workspace", "project", "transcript", "turn", "prompt", "reply", "at",
    "branch", "learn", "began_as", "prompted_as",
)  # fmt: skip


def add_for(chat: Json, moment: str, **more: object) -> None:
    """Queue a chat as it stands now, with the settings that it runs under."""
    entry = {key: chat[key] for key in (*_TEXTS, "turns", "paused", "share")}
    entry |= {"moment": moment, "size": files.size(chat["transcript"]), **more}
    # Order matters, and must survive a clock that was set back.
    last = os.path.basename((waiting() or ["0"])[-1]).partition("-")[0]
    number = max(time.time_ns(), int(last) + 1 if last.isdecimal() else 0)
    files.write_state(paths.store("spool", f"{number:020d}-{os.getpid()}.json"), entry)


def waiting() -> list[str]:
    return files.listing(paths.store("spool"), ".json")


def read(path: str) -> Json:
    return files.read_state(
        path, **dict.fromkeys(_TEXTS, ""), moment="", turns=0, size=0, tries=0,
        completed=True, counted=False, follow_up=False, paused=False, share={},
    )  # fmt: skip


def set_aside(path: str) -> None:
    files.make_folder(paths.store("spool", "failed"))
    files.replace(path, paths.store("spool", "failed", os.path.basename(path)))


def failed() -> list[str]:
    return files.listing(paths.store("spool", "failed"), ".json")


def restore_failed() -> None:
    """Give what was set aside another try, unless it is past reading."""
    for path in failed():
        if read(path)["host"]:
            files.replace(path, paths.store("spool", os.path.basename(path)))
