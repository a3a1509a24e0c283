"""Marking the turns that an older release erased, from the transcripts that still hold them.

It kept only their ids, by which a fork's copies cannot be known. Call these under the capture lock.
"""

from __future__ import annotations

import contextlib
import os

from cuecard import hosts
from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.chats import capture, chat_files, tombstones, turn_marks
from cuecard.config import policy
from cuecard.store import layout

_DONE = "filled-with-erased"


def fill_once() -> None:
    """Mark all that an older release stored or erased."""
    turn_marks.fill_once()
    if not os.path.exists(layout.TURN_MARKS.path(_DONE)):
        fill()


def fill() -> None:
    if tombstones.read():
        for host in hosts.every():
            with contextlib.suppress(CuecardError, OSError):  # `import` reports these.
                fill_from(host.transcripts.find())
    files.write(layout.TURN_MARKS.path(_DONE), "", durable=False)


def fill_from(sources: list[str]) -> None:
    if not tombstones.read():
        return
    gone = tombstones.Tombstones()
    stored = {chat.session: chat for chat in chat_files.every()}
    for source in sources:
        with contextlib.suppress(CuecardError, OSError):
            if not (found := hosts.identify(source)):
                continue
            host, origin = found
            chat = stored.get(origin.session)
            if not chat and gone.since("chat", origin.session):
                project = policy.for_workspace(origin.workspace).project
                chat = chat_files.of_session(project, host.name, origin.session)
            if chat:
                capture.Reading(chat, source, host.transcripts).mark_erased()
