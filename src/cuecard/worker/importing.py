"""Taking in past transcripts. Nothing is uploaded, and no model is called.

They make no standing rules either: an instruction from long ago may no longer hold.
"""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator

from cuecard import hosts
from cuecard.base import clock, files, process
from cuecard.base.errors import CuecardError
from cuecard.chats import capture, chat_files, turn_marks
from cuecard.chats.tombstones import Tombstones
from cuecard.config import policy
from cuecard.store import locks
from cuecard.worker import upkeep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.chats.chat_files import Chat
    from cuecard.config.projects import Project
    from cuecard.model import Turn

_BATCH_TURNS = 200


def discover(given: list[str]) -> list[str]:
    """List the transcripts at these paths, or else those of every host."""
    if not given:
        return [source for host in hosts.every() for source in host.transcripts.find()]
    found = []
    for path in map(os.path.abspath, given):
        if not os.path.isdir(path):
            found.append(path)
        for folder, _, names in sorted(os.walk(path)):
            found += _transcripts_in(folder, names)
    return found


def _transcripts_in(folder: str, names: list[str]) -> list[str]:
    if os.path.basename(folder) == "subagents":
        return []
    if "updates.jsonl" in names:
        names = ["updates.jsonl"]  # Grok keeps other JSON Lines files beside its transcript.
    return [
        os.path.join(folder, name) for name in sorted(names) if name.endswith((".jsonl", ".txt"))
    ]


def take(
    path: str, *, session: str = "", workspace: str = "", otherwise: str = ""
) -> tuple[Chat, int] | None:
    """Store a transcript's new turns. Return its chat and their number, unless it is left out.

    `workspace` overrides the folder that the transcript names; `otherwise` stands in for none.
    """
    found = hosts.identify(path)
    if not found:
        if not files.size(path):
            return None
        raise CuecardError(f"it is not a transcript of any of {hosts.labels()}")
    host, origin = found
    permits = policy.for_workspace(workspace or origin.workspace or otherwise)
    if (
        permits.may_record.cause == "excluded"
        or process.SCRATCH_PREFIX in permits.project.workspace
    ):
        return None
    permits.may_record.require()
    added = 0
    with locks.lane("capture", wait=600):
        turn_marks.fill_once()
        chat = _chat(permits.project, host.name, session or origin.session)
        turns = _new_turns(chat, path, upkeep.oldest_kept(permits.settings))
        while batch := list(itertools.islice(turns, _BATCH_TURNS)):
            chat.append(batch, durable=False)
            added += sum(bool(turn.user) for turn in batch)
    return chat, added


def _chat(project: Project, host: str, session: str) -> Chat:
    """Find the chat where hooks filed it, which its transcript may no longer be able to tell."""
    chat = chat_files.of_session(project, host, session)
    if not os.path.exists(chat.path):
        for tag in chat_files.tags():
            elsewhere = os.path.join(chat_files.folder(tag), os.path.basename(chat.path))
            if os.path.exists(elsewhere):
                return chat_files.at(elsewhere)
    return chat


def _new_turns(chat: Chat, path: str, oldest: str) -> Iterator[Turn]:
    gone = Tombstones()
    file_date = capture.file_date(path)
    # A chat that is still running is left for its hooks to finish.
    is_over = not clock.within(files.modified(path), clock.MINUTE)
    for turn in capture.Reading(chat, path).new_turns(ended=is_over):
        turn = capture.fill_in(turn, at=file_date)
        is_expired = bool(turn.user) and turn.at < oldest
        if gone.allow(chat.tag, chat.session, turn) and not is_expired:
            yield turn
