"""Working through the spool. Every step can be repeated, so a crash costs nothing."""

from __future__ import annotations

import errno
import os
import sys

from cuecard import hosts
from cuecard.base import clock, files, record_files
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_str
from cuecard.base.text import unique
from cuecard.chats import capture, chat_files, erased_marks, live_chats, spool, tombstones
from cuecard.chats.chat_files import Chat
from cuecard.chats.tombstones import Tombstones
from cuecard.config import policy, projects
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.hosts import speakers
from cuecard.learn import backlog, cadence, rules
from cuecard.model.chats import LiveChat
from cuecard.model.jobs import CaptureJob
from cuecard.model.turns import Turn
from cuecard.notes.editors import StillWritingError
from cuecard.notes.index import gates, note_index
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall.handoff import state_keeping
from cuecard.recall.hints import hinted, lasting
from cuecard.remote import outbox
from cuecard.store import health, locks, log, notices
from cuecard.userdata import migrations, put_back
from cuecard.worker import sweeping, upkeep

_MOST_TRIES = 5
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Drain:
    def __init__(self) -> None:
        self.touched: dict[str, Project] = {}
        self.saw_start = False
        # A chat whose job fails keeps its order; the others go on.
        self.faults: dict[tuple[str, str], Exception] = {}

    def take_waiting(self) -> None:
        jobs = {path: spool.read(path) for path in spool.waiting()}
        last_of_chat = {(job.host, job.session): path for path, job in jobs.items()}
        for path, job in jobs.items():
            chat = (job.host, job.session)
            if chat in self.faults:
                continue
            try:
                self._take(path, job, has_later=path != last_of_chat[chat])
            except Exception as error:
                self.faults[chat] = error
                _note_failure(path, job, error)

    def _take(self, path: str, job: CaptureJob, *, has_later: bool) -> None:
        permits = policy.for_workspace(job.workspace)
        self.touched[permits.project.tag] = permits.project
        if permits.may_record.cause == "unreadable":
            return  # It waits until the settings say whether it may be stored.
        if job.moment == "start":
            self.saw_start = True
        elif permits.may_record.cause != "excluded":
            name = os.path.basename(path).removesuffix(".json")
            # Later turns belong to later jobs, which may have been made under other settings.
            is_bounded = has_later or job.paused or not permits.may_record
            _store(name, job, permits.project, is_bounded=is_bounded)
            health.succeeded("capture")
        files.remove(path)


def drain(*, now: bool = False) -> list[Project]:
    """Store what the spool holds, and say for which projects.

    `now` also retries what was set aside, and sweeps.
    """
    if not (now or spool.waiting() or spool.stubs()):
        return []
    migrations.run_due()
    progress = _Drain()
    with locks.lane("capture", wait=600):
        put_back.erase()
        erased_marks.fill_once()
        if now:
            spool.restore_failed()
        sweeping.queue_missed()
        progress.take_waiting()
        if now or progress.saw_start:
            sweeping.sweep()
            progress.take_waiting()
    touched = progress.touched
    if now:
        touched = projects.known() | touched
    for project in touched.values():
        state_keeping.catch_up(project)
        pitfall_keeping.catch_up(project)
    note_index.refresh()
    gates.vouch()  # Some shells compare times in whole seconds.
    backlog.take_stock()
    for fault in progress.faults.values():
        raise fault
    return list(touched.values())


def _note_failure(path: str, job: CaptureJob, error: Exception) -> None:
    health.failed("capture", error)
    is_full = isinstance(error, OSError) and error.errno in _NO_ROOM
    if is_full or isinstance(error, StillWritingError):
        return  # That will pass, and is no fault of the job's.
    job.tries += 1
    if job.host not in hosts.NAMES or job.tries >= _MOST_TRIES:
        spool.set_aside(path)
    else:
        record_files.write(path, job)


def _store(name: str, job: CaptureJob, project: Project, *, is_bounded: bool) -> None:
    if job.host not in hosts.NAMES:
        raise CuecardError(f"the spool entry {name} is damaged")
    transcripts = hosts.load(job.host).transcripts
    if not transcripts.stamp(job.transcript):
        job = job.replace(transcript=as_str(*transcripts.find(job.session)), size=0)
    chat = chat_files.of_session(project, job.host, job.session)
    reading, new = _read(job, chat, is_bounded=is_bounded)
    # Asked after the reading, as the next turn may begin at any time. Its own job will store it.
    live = live_chats.read(job.host, job.session)
    if live.turns > job.turns and not is_bounded:
        is_bounded = True
        reading, new = _read(job, chat, is_bounded=True)
    overrun = _after_current(new) if is_bounded and not job.size else []
    new = new[: len(new) - len(overrun)]
    if _has_ended(job) and not reading.has_found_turns and files.size(job.transcript):
        _report_if_unknown(job)
    if job.paused:
        tombstones.add("turn", [turn.id for turn in new if turn.user])
        new = []
    if job.follow_up and job.host == "cursor":  # Other hosts go on with the user's own turn.
        new = reading.without_follow_up(new)
    gone = Tombstones()

    def is_allowed(turn: Turn) -> bool:
        # Forgetting a project ends its running chats. What hooks saw since is new, whatever the
        # clock said then.
        tag = "" if _was_witnessed(turn, job, live) else project.tag
        return gone.allow(tag, chat.session, turn)

    new = [turn for turn in new if is_allowed(_filled_in(turn, job))]
    oldest = upkeep.oldest_kept(Settings())
    new = [turn for turn in new if turn.is_current or not "" < turn.at < oldest]

    # An upload goes by the transcript's own dates, never by ones that we filled in.
    outbox.draft(name, job, new, project)
    new = [_filled_in(turn, job) for turn in new]
    # A follow-up is typed by some other hook, not by the user.
    typed = new[:-1] if job.follow_up else new
    rules.take_stated(project, chat.session, typed)
    if any(turn.learn and lasting.may_last(turn.user) for turn in typed):
        hinted.add(chat)
    if job.moment == "end":
        hinted.mark_ended(chat)
    if new:
        chat.append(new)
        log.write("capture", f"event={job.moment} session={chat.session} turns={len(new)}")
    reading.store_rewinds()
    outbox.commit(name, job)
    if not overrun:
        reading.save_bookmark()
    if job.counted and job.learn:
        cadence.count_turn(chat.session, job.turn or f"{job.turns}-{job.size}")


def _has_ended(job: CaptureJob) -> bool:
    return job.moment in ("stop", "end") or job.paused


def _read(job: CaptureJob, chat: Chat, *, is_bounded: bool) -> tuple[capture.Reading, list[Turn]]:
    reading = capture.Reading(chat, job.transcript, hosts.load(job.host).transcripts)
    limit = job.size if job.size and is_bounded else None
    return reading, list(reading.new_turns(_live_turn(job), ended=_has_ended(job), before=limit))


def _after_current(turns: list[Turn]) -> list[Turn]:
    """A job from before its transcript was written has no size to stop at, only its own turn."""
    for place, turn in enumerate(turns):
        if turn.is_current:
            return turns[place + 1 :]
    return []


def _was_witnessed(turn: Turn, job: CaptureJob, live: LiveChat) -> bool:
    if turn.is_current and job.prompt and job.moment != "sweep":
        return True
    return bool(live.began) and clock.iso(live.began) <= turn.at <= clock.iso()


def _report_if_unknown(job: CaptureJob) -> None:
    host = hosts.load(job.host)
    if host.transcripts.identify(job.transcript):
        return
    problem = f"{host.label}'s transcript has no turn in a shape that this Cuecard knows"
    log.write("capture", f"skip: session={job.session}: {problem}")
    # Until a chat ends, its transcript may only be lagging.
    if job.moment == "end" and job.turns:
        notices.post(problem, f"{problem}, so less is remembered: update it.", every=7 * clock.DAY)


def _filled_in(turn: Turn, job: CaptureJob) -> Turn:
    at = capture.file_date(job.transcript)
    if turn.is_current:
        at = job.at or clock.iso()
    return capture.fill_in(turn, at=at, branch=job.branch, learn=job.learn)


def _live_turn(job: CaptureJob) -> Turn | None:
    """Return the turn as the hooks saw it, which the transcript may not hold yet."""
    prompt = speakers.typed(job.prompt)
    reply = speakers.without_injected(job.reply)
    if job.moment == "sweep" or not (prompt or reply or job.runs):
        return None
    return Turn(
        user=prompt,
        replies=unique([reply]),
        runs=job.runs,
        at=job.at,
        key=job.turn,
        branch=job.branch,
        offset=sys.maxsize,
    )
