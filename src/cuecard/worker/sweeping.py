"""Finding the chats that went on, or stopped, without a hook to say so."""

from __future__ import annotations

import time

from cuecard import hosts
from cuecard.base import clock, files
from cuecard.base.jsontext import as_str
from cuecard.chats import bookmarks, capture, hook_runs, live_chats, spool
from cuecard.config import policy
from cuecard.model.chats import LiveChat
from cuecard.model.jobs import CaptureJob

_WATCHED_FOR = 7 * clock.DAY
_ABANDONED_AFTER = clock.HOUR  # With no sign of life in the middle of a turn.


def sweep() -> None:
    for path, chat in live_chats.every().items():
        is_watched = chat.host in hosts.NAMES and not chat.agent
        if is_watched and not _is_too_old(path):
            _sweep_chat(chat, files.modified(path))


def _is_too_old(path: str) -> bool:
    return files.modified(path) < time.time() - _WATCHED_FOR


def queue_missed() -> None:
    """Make jobs of the stubs that hooks left while the disk was full."""
    for path in spool.stubs():
        name, stub = spool.read_stub(path)
        job = _completed(stub) if stub.host in hosts.NAMES else None
        if job:
            spool.put(name, job.replace(at=capture.file_date(path)))
        if job or _is_too_old(path):
            files.remove(path)


def _completed(stub: CaptureJob) -> CaptureJob | None:
    """A chat whose settings were never saved is kept as an import is: on this machine alone."""
    transcripts = hosts.load(stub.host).transcripts
    chat = live_chats.read(stub.host, stub.session)
    source = chat.transcript or as_str(*transcripts.find(stub.session))
    origin = transcripts.identify(source) if source else None
    if not origin:
        return None
    return stub.replace(
        transcript=source,
        workspace=chat.workspace or origin.workspace,
        learn=chat.learn,
        share=chat.share,
        began_as=chat.began_as,
    )


def _sweep_chat(chat: LiveChat, last_hook: float) -> None:
    transcripts = hosts.load(chat.host).transcripts
    chat.transcript = chat.transcript or as_str(*transcripts.find(chat.session))
    last_sign = max(last_hook, files.modified(chat.transcript))
    is_abandoned = chat.open and not clock.within(last_sign, _ABANDONED_AFTER)
    has_grown = bookmarks.read(chat.host, chat.session).stamp != transcripts.stamp(chat.transcript)
    if not (is_abandoned or has_grown):
        return
    permits = policy.for_workspace(chat.workspace)
    job = spool.job_for(chat, "end" if is_abandoned else "sweep")
    job.paused = chat.paused or not permits.may_record
    if is_abandoned and not job.paused:
        job.runs = hook_runs.read(chat)
    if not permits.is_out_of_bounds:
        spool.add(job)
    if is_abandoned:
        hook_runs.clear(chat)
        live_chats.save(chat.replace(open=False))
