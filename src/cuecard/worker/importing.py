"""Taking in past transcripts. Nothing is uploaded, and no model is called.

They make no standing rules either: an instruction from long ago may no longer hold.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatch

from cuecard import hosts
from cuecard.base import clock, files, process
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.chats import capture, chat_files, erased_marks
from cuecard.chats.tombstones import Tombstones
from cuecard.config import policy
from cuecard.config.policy import Policy
from cuecard.hosts import specstory
from cuecard.hosts.json_lines import JsonLines
from cuecard.store import locks, log
from cuecard.worker import lanes, upkeep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.chats.chat_files import Chat
    from cuecard.config.projects import Project
    from cuecard.hosts.host import Host, Origin, Transcripts
    from cuecard.model.turns import Turn

_BATCH_TURNS = 200


class Taken(Record):
    chat: Chat
    added: int
    is_empty: bool  # It has no turn that we can read.


def discover(given: list[str], project_root: str) -> list[str]:
    """List the transcripts at these paths, or else the hosts' and the project's SpecStory's."""
    if not given:
        kept_here = files.listing(os.path.join(project_root, specstory.FOLDER), ".md")
        return [*(source for host in hosts.every() for source in _all_of(host)), *kept_here]
    found = []
    for path in map(os.path.abspath, given):
        if not os.path.isdir(path):
            inside = [chat for host in hosts.every() for chat in host.transcripts.chats_in(path)]
            found += inside or [path]
        for folder, _, names in sorted(os.walk(path)):
            found += _transcripts_in(folder, names)
    return found


def mark_erased(paths: list[str]) -> None:
    """These may lie outside the hosts' folders, and a fork may come before its parent."""
    with locks.lane("capture", wait=600):
        erased_marks.fill_from(paths)


def unread() -> list[str]:
    """List the hosts' chats that are in a form that we cannot read."""
    readers = [host.transcripts for host in hosts.every()]
    return [path for reader in readers if isinstance(reader, JsonLines) for path in reader.unread()]


def _all_of(host: Host) -> list[str]:
    try:
        return host.transcripts.find()
    except CuecardError as error:
        print(f"skipped {host.label}: {error}", file=sys.stderr)
        return []


def _transcripts_in(folder: str, names: list[str]) -> list[str]:
    if os.path.basename(folder) == "subagents":
        return []
    if "updates.jsonl" in names:
        names = ["updates.jsonl"]  # Grok keeps other JSON Lines files beside its transcript.
    listed = [os.path.join(folder, name) for name in sorted(names)]
    return [
        path
        for path in listed
        if path.endswith((".jsonl", ".jsonl.zst", ".txt"))
        or specstory.is_chat(path)
        or fnmatch(os.path.basename(path), "session-*.json")
    ]


def _identify(path: str) -> tuple[Host, Transcripts, Origin] | None:
    if specstory.is_chat(path):
        origin = specstory.READER.identify(path)
        return (specstory.host_of(path), specstory.READER, origin) if origin else None
    # Each host that is asked in vain reads hundreds of rows.
    for host in hosts.every():
        if path.startswith(host.folder("")) and (origin := host.transcripts.identify(path)):
            return host, host.transcripts, origin
    found = hosts.identify(path)
    return (found[0], found[0].transcripts, found[1]) if found else None


def take(
    path: str,
    *,
    session: str = "",
    workspace: str = "",
    otherwise: str = "",
    only: list[str] | None = None,
) -> Taken | None:
    """Store a transcript's new turns, unless it is empty or excluded.

    `workspace` overrides the folder that the transcript names; `otherwise` stands in for none.
    `only` are the tags of the projects that are wanted.
    """
    found = _identify(path)
    if not found:
        if not os.path.getsize(path):
            return None
        raise CuecardError(f"it is not a transcript of any of {hosts.labels()}")
    host, transcripts, origin = found
    permits = policy.for_workspace(workspace or origin.workspace or otherwise)
    if not _is_wanted(permits, only):
        return None
    permits.may_record.require()
    if not chat_files.tags():
        # A new store has this pass ahead of it, which would then go through all that we add.
        with log.Spared("capture"):
            lanes.remove_old_secrets()
    added = 0
    with locks.lane("capture", wait=600):
        erased_marks.fill_once()
        chat = _chat(permits.project, host.name, session or origin.session)
        reading = capture.Reading(chat, path, transcripts, is_import=True)
        turns = _new_turns(chat, path, reading, upkeep.oldest_kept(permits.settings))
        turns = _without_repeats(turns, transcripts, path)
        if transcripts is specstory.READER:
            turns = (turn.replace(user=specstory.typed(turn.user)) for turn in turns)
        while batch := list(itertools.islice(turns, _BATCH_TURNS)):
            chat.append(batch, durable=False)
            added += sum(bool(turn.user) for turn in batch)
        reading.store_rewinds()
    return Taken(chat=chat, added=added, is_empty=not reading.has_found_turns)


def _is_wanted(permits: Policy, only: list[str] | None) -> bool:
    if (
        permits.may_record.cause == "excluded"
        or process.SCRATCH_PREFIX in permits.project.workspace
    ):
        return False
    return only is None or permits.project.tag in only


def not_yet_taken(project_root: str, only: list[str] | None) -> Iterator[tuple[Chat, list[Turn]]]:
    """Estimate what `take` would add, and store nothing. A fork's copies are counted too."""
    gone = Tombstones()
    for path in discover([], project_root):
        with contextlib.suppress(CuecardError, OSError):
            if not (found := _identify(path)):
                continue
            host, transcripts, origin = found
            permits = policy.for_workspace(origin.workspace)
            if _is_wanted(permits, only) and not gone.since("chat", origin.session):
                chat = _chat(permits.project, host.name, origin.session)
                typed = [turn for turn in transcripts.turns(path) if not turn.is_machines]
                if new := [turn for turn in typed if turn.user][len(chat.turns()) :]:
                    yield chat, new


def _without_repeats(turns: Iterator[Turn], transcripts: Transcripts, path: str) -> Iterator[Turn]:
    """Add nothing to a stored turn in which the host sent a prompt.

    What followed that prompt may have been stored as a turn of its own, and erased since.
    """
    prodded = None
    for turn in turns:
        if turn.user:
            yield turn
            continue
        if prodded is None:
            prodded = {one.offset for one in transcripts.turns(path) if one.was_prodded}
        if turn.offset not in prodded:
            yield turn


def _chat(project: Project, host: str, session: str) -> Chat:
    """Find the chat where hooks filed it, which its transcript may no longer be able to tell."""
    chat = chat_files.of_session(project, host, session)
    if not os.path.exists(chat.path):
        for tag in chat_files.tags():
            elsewhere = os.path.join(chat_files.folder(tag), os.path.basename(chat.path))
            if os.path.exists(elsewhere):
                return chat_files.at(elsewhere)
    return chat


def _new_turns(chat: Chat, path: str, reading: capture.Reading, oldest: str) -> Iterator[Turn]:
    gone = Tombstones()
    file_date = capture.file_date(path)
    # A chat that is still running is left for its hooks to finish.
    is_over = not clock.within(files.modified(path), clock.MINUTE)
    for turn in reading.new_turns(ended=is_over):
        turn = capture.fill_in(turn, at=file_date)
        is_expired = bool(turn.user) and turn.at < oldest
        if gone.allow(chat.tag, chat.session, turn) and not is_expired:
            yield turn
