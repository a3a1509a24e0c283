"""What each moment of a chat notes down and queues."""

from __future__ import annotations

import os
import time

from cuecard.base import clock, files, process, redact
from cuecard.base.limits import HOOK_COPY_CHARS, PROMPT_START_CHARS
from cuecard.chats import live_chats, spool
from cuecard.hooks import repeats, unawaited
from cuecard.hooks.visits import Visit
from cuecard.hosts import speakers
from cuecard.hosts.host import Host
from cuecard.model.chats import LiveChat
from cuecard.model.events import Event, Reply
from cuecard.model.jobs import CaptureJob
from cuecard.store import log, root

_NO_ACCOUNT = "nobody"  # Known to have been logged out, where "" is not known.


def handle(host: Host, event: Event, *, is_unawaited: bool) -> Reply:
    try:
        root.prepare()
    except OSError as error:
        log.fault("hook", error)  # A store that cannot be written can still be read.
    if event.moment in _MOMENTS and not is_unawaited:
        unawaited.let_finish()
    reply = Reply()
    with live_chats.lock(event.host, event.session):
        visit = Visit(host, event)
        # An excluded chat leaves no trace. A paused one is followed, to know which turns to skip.
        if visit.permits.is_out_of_bounds:
            return _why_silent(visit)
        if (is_unawaited and _may_be_overtaken(visit)) or repeats.is_repeat(event, visit.chat):
            return reply
        visit.locate()
        if step := _MOMENTS.get(event.moment):
            with log.Spared("hook"):
                step(visit)
        if visit.permits.may_recall:
            with log.Spared("hook"):
                reply = _answer(visit)
        try:
            live_chats.save(visit.chat)
        except OSError as error:
            log.fault("hook", error)
            reply.decision = reply.reason = ""  # Or the same call would be refused for ever.
    if event.moment in ("stop", "end") and visit.is_inline:
        _work_inline()
    if visit.needs_worker:
        with log.Spared("hook"):
            process.start_worker()
    return reply


def _may_be_overtaken(visit: Visit) -> bool:
    """Then the turn in hand may be a later one. The next stop, or the end, stores both."""
    is_in_hand = bool(visit.event.turn) and visit.event.turn == visit.chat.turn
    return unawaited.is_overdue() and not is_in_hand


def _why_silent(visit: Visit) -> Reply:
    verdict = visit.permits.may_record
    if verdict.cause != "unreadable" or visit.event.moment != "start":
        return Reply()
    from cuecard.recall import announcements

    return announcements.at_once(verdict.reason)


def _answer(visit: Visit) -> Reply:
    if visit.event.moment == "approve":
        from cuecard.hooks import guarding

        return guarding.decide(visit)
    if visit.event.moment in ("start", "prompt", "tool", "subagent"):
        from cuecard.hooks import delivery

        return delivery.deliver(visit)
    return Reply()


def _work_inline() -> None:
    import gc

    from cuecard.worker import lanes

    gc.enable()  # A hook starts without it, but this may read a whole transcript.
    lanes.run_inline()


def _account(chat: LiveChat) -> str:
    return chat.share.account if chat.share else _NO_ACCOUNT


def _job(visit: Visit, moment: str) -> CaptureJob:
    chat = visit.chat
    # A Cloud Agent's machine is new, so all of its chat came after the key was set.
    if chat.share and visit.is_inline and not chat.began_as:
        chat.began_as = chat.share.account
    job = spool.job_for(chat, moment)
    if visit.host.expands_prompts and files.size(chat.transcript):
        job.prompt = ""  # Only the transcript tells what was typed.
    return job


def _queue(visit: Visit, job: CaptureJob) -> None:
    spool.add(job)
    visit.needs_worker = True


def _queue_turn(visit: Visit, job: CaptureJob) -> None:
    """Queue a turn that has ended, with the runs that only the hooks saw."""
    if not _has_hook_runs(visit):
        _queue(visit, job)
        return
    from cuecard.chats import hook_runs

    if not job.paused:
        job.runs = hook_runs.read(visit.chat)
    _queue(visit, job)
    hook_runs.clear(visit.chat)


def _has_hook_runs(visit: Visit) -> bool:
    return os.path.exists(live_chats.runs_path(visit.chat))


def _start(visit: Visit) -> None:
    chat = visit.chat
    source = visit.event.source
    is_new = source in ("", "startup", "new", "clear")
    # Cursor may send its first prompt before the start.
    if is_new and not chat.had_start and chat.turns <= 1:
        chat.began_as = _account(chat)
    chat.had_start = True
    chat.start_owed = "new" if is_new else source
    chat.start_offered = False
    if source in ("compact", "clear"):
        _compact(visit)
    # It has no turn to store, but makes the worker look for chats that ended unreported.
    _queue(visit, _job(visit, "start").replace(prompt="", reply=""))


def _compact(visit: Visit) -> None:
    """The agent has lost all that it was given."""
    chat = visit.chat
    # The transcript's size tells a second compaction from a second copy of this event.
    chat.start_owed = f"compact {chat.turns} {files.size(chat.transcript)}"
    chat.start_offered = False
    chat.compacted_at = clock.iso() if visit.event.source != "clear" else ""
    chat.start_text = ""
    chat.topics = []
    chat.depth = 0
    chat.shown = []
    chat.seen = []


def _prompt(visit: Visit) -> None:
    chat = visit.chat
    # The last turn was interrupted. Its transcript will tell, unless it lacks something.
    if chat.open and (chat.paused or not os.path.isfile(chat.transcript) or _has_hook_runs(visit)):
        _queue_turn(visit, _job(visit, "stop").replace(completed=False))
    _drop_undelivered(chat)
    chat.earlier_turn = chat.turn if chat.open else ""
    chat.turn = visit.event.turn
    chat.turns += 1
    chat.open = True
    chat.paused = not visit.permits.may_record
    chat.asked_at = time.time()
    chat.at = clock.iso()
    chat.branch = visit.project.branch
    chat.prompted_as = _account(chat)
    chat.reply = ""
    length = PROMPT_START_CHARS if chat.transcript else HOOK_COPY_CHARS
    typed = speakers.typed(visit.event.text)
    chat.prompt = "" if chat.paused else redact.clean(typed, length)
    # An approved plan is not the user's words, but it does say what the work is about.
    if typed != speakers.APPROVED_PLAN:
        visit.event.text = typed


def _reply(visit: Visit) -> None:
    chat = visit.chat
    # A turn that began in a pause stays unrecorded to its end.
    chat.paused = not visit.permits.may_record or (chat.paused and chat.open)
    chat.reply = "" if chat.paused else redact.clean(visit.event.text, HOOK_COPY_CHARS)
    if not chat.open and chat.turns and chat.turn == visit.event.turn:
        _queue(visit, _job(visit, "reply"))  # It lost a race with the stop event.


def _finish(visit: Visit) -> None:
    chat = visit.chat
    event = visit.event
    # A stop that the host did not wait for was overtaken. The next one stores both turns.
    is_overtaken = event.turn == chat.earlier_turn and event.turn not in ("", chat.turn)
    if event.moment == "stop" and is_overtaken:
        return
    # We missed this turn's prompt, so the one in hand belongs to another.
    is_other_turn = bool(event.turn) and chat.turn not in ("", event.turn)
    if is_other_turn and (not chat.open or os.path.isfile(chat.transcript)):
        chat.prompt = ""
        chat.at = ""
    if event.text:
        chat.reply = redact.clean(event.text, HOOK_COPY_CHARS)
    chat.paused = not visit.permits.may_record or (chat.paused and not is_other_turn)
    if chat.paused:
        chat.prompt = ""
        chat.reply = ""
    chat.turn = event.turn or chat.turn
    chat.branch = chat.branch or visit.project.branch

    job = _job(visit, event.moment)
    job.completed = event.completed
    job.follow_up = event.follow_up
    job.counted = (
        event.moment == "stop" and event.completed and not (event.follow_up or chat.paused)
    )
    _queue_turn(visit, job)
    if chat.topics and chat.reply:
        from cuecard.chats import topics

        topics.add(chat, chat.reply)
    _drop_undelivered(chat)
    chat.open = False
    chat.reply = ""


def _drop_undelivered(chat: LiveChat) -> None:
    """What was found for one prompt must not be given for the next."""
    if chat.lookup:
        files.remove(chat.lookup)
    chat.lookup = ""
    chat.hits = []
    chat.hint = ""


_MOMENTS = {
    "start": _start,
    "prompt": _prompt,
    "reply": _reply,
    "compact": _compact,
    "stop": _finish,
    "end": _finish,
}
