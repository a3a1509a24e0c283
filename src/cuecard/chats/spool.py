"""The queue of capture jobs. Their text is redacted."""

from __future__ import annotations

import os
import time

from cuecard import hosts
from cuecard.base import files, record_files
from cuecard.base.digest import safe_name
from cuecard.model.chats import ChatSnapshot
from cuecard.model.jobs import CaptureJob
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.chats import LiveChat
    from cuecard.model.erasures import Erasure

_STUB = ".stub"


def job_for(chat: LiveChat, moment: str) -> CaptureJob:
    """Describe a chat as it stands now, with the settings that it runs under."""
    fields = {name: getattr(chat, name) for name in ChatSnapshot.stored_fields.values()}
    size = files.size(chat.transcript)
    if chat.host in hosts.NAMES and hosts.load(chat.host).offsets_are_times:
        size = int(time.time() * 1000)
    return CaptureJob(**fields, moment=moment, size=size)


def add(job: CaptureJob) -> None:
    # Order matters, and must survive a clock that was set back.
    number = time.time_ns()
    if queued := waiting():
        last = os.path.basename(queued[-1]).partition("-")[0]
        if last.isdecimal():
            number = max(number, int(last) + 1)
    name = f"{number:020d}-{os.getpid()}"
    try:
        put(name, job)
    except OSError:
        if job.moment in ("stop", "end") and job.session == safe_name(job.session):
            _leave_stub(name, job)
        raise


def put(name: str, job: CaptureJob) -> None:
    record_files.write(layout.SPOOL.path(name + ".json"), job)


def _leave_stub(name: str, job: CaptureJob) -> None:
    """A full disk still takes an empty file, whose name can say where the turn is to be found."""
    facts = (name, job.host, job.moment, job.size, int(job.paused), job.session)
    files.write(layout.SPOOL.path(".".join(map(str, facts)) + _STUB), "", durable=False)


def stubs() -> list[str]:
    return layout.SPOOL.listing(_STUB)


def read_stub(path: str) -> tuple[str, CaptureJob]:
    """Return the name that the job would have had, and what is known of it."""
    try:
        name, host, moment, size, paused, session = os.path.basename(path).split(".", 5)
        job = CaptureJob(host=host, moment=moment, size=int(size), paused=paused != "0")
    except ValueError:
        return "", CaptureJob()
    return name, job.replace(session=session.removesuffix(_STUB))


def waiting() -> list[str]:
    return layout.SPOOL.listing(".json")


def read(path: str) -> CaptureJob:
    return record_files.read(CaptureJob, path)


def set_aside(path: str) -> None:
    files.move_into(layout.FAILED_JOBS.path(), path)


def failed() -> list[str]:
    return layout.FAILED_JOBS.listing(".json")


def restore_failed() -> None:
    """Give what was set aside another try, unless it is past reading."""
    for path in failed():
        if read(path).host:
            files.move_into(layout.SPOOL.path(), path)


def erase(erasure: Erasure) -> None:
    for path in files.beneath(layout.SPOOL.path()):
        job = read(path)
        if erasure.takes_chat(job.session, job.project):
            files.remove(path)
