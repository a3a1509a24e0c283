"""Taking in past transcripts. Nothing is uploaded, and no model is called.

They make no standing rules either: an instruction from long ago may no longer hold.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cuecard.core import clock, files, locks, process, project
from cuecard.core.errors import CuecardError
from cuecard.core.project import Project
from cuecard.core.settings import Settings
from cuecard.hosts import HOSTS, transcript
from cuecard.memory import capture, chats, tombstones
from cuecard.work import upkeep

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_BATCH_TURNS = 200


def discover(given: list[str]) -> list[str]:
    """List the transcripts at these paths, or else those of every host."""
    if not given:
        return [path for host in HOSTS.values() for path in transcript.find(host)]
    found = []
    for path in map(os.path.abspath, given):
        found += [] if os.path.isdir(path) else [path]
        for folder, _, names in sorted(os.walk(path)):
            if os.path.basename(folder) != "subagents":
                # Grok keeps other JSON Lines files beside its transcript.
                names = ["updates.jsonl"] if "updates.jsonl" in names else sorted(names)
                found += [os.path.join(folder, n) for n in names if n.endswith((".jsonl", ".txt"))]
    return found


def take(
    path: str, *, session: str = "", workspace: str = "", otherwise: str = ""
) -> tuple[chats.Chat, int] | None:
    """Store a transcript's new turns. Return its chat and their number, unless it is left out.

    `workspace` overrides the folder that the transcript names; `otherwise` stands in for none.
    """
    if not (found := transcript.identify(path)):
        if not files.size(path):
            return None
        raise CuecardError("it is not a transcript of Cursor, Claude Code, Grok or Codex")
    host, place = found[0], project.find(workspace or found[2] or otherwise)
    settings = Settings(place.workspace)
    if place.matches(settings["exclude"]) or process.SCRATCH_PREFIX in place.workspace:
        return None
    oldest, added = upkeep.oldest_kept(settings), 0
    with locks.lane("capture", wait=600):
        chat = _chat(place, host.NAME, session or found[1])
        for batch in _batches(chat, path, oldest):
            chat.append(batch, durable=False)
            added += sum("user" in line for line in batch)
    return chat, added


def _chat(place: Project, host: str, session: str) -> chats.Chat:
    """Find the chat where hooks filed it, which its transcript may no longer be able to tell."""
    chat = chats.of_session(place, host, session)
    elsewhere = (
        os.path.join(chats.folder(tag), os.path.basename(chat.path)) for tag in chats.tags()
    )
    known = None if os.path.exists(chat.path) else next(filter(os.path.exists, elsewhere), None)
    return chats.at(known) if known else chat


def _batches(chat: chats.Chat, path: str, oldest: str) -> Iterator[list[Json]]:
    gone, fallback, batch = tombstones.Tombstones(), {"at": capture.file_date(path)}, []
    # A chat that is still running is left for its hooks to finish.
    is_over = not clock.within(files.modified(path), clock.MINUTE)
    for line in capture.Reading(chat, path).new_lines(ended=is_over):
        stored = capture.finish(line, fallback)
        if gone.allow(chat.tag, chat.session, stored) and stored.get("at", oldest) >= oldest:
            batch.append(stored)
        if len(batch) == _BATCH_TURNS:
            yield batch
            batch = []
    if batch:
        yield batch
