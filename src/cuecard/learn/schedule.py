"""Running the two stages: when they are due, or because the user asked."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cuecard import hosts
from cuecard.base import clock, files, record_files
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.config import policy
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.learn import (
    backlog,
    cadence,
    consolidate,
    cursor_memory,
    extract,
    models,
    plans,
    readers,
)
from cuecard.learn.consolidate import Batch
from cuecard.learn.models import Run
from cuecard.notes import stage1
from cuecard.recall.hints import hinted
from cuecard.store import health, layout, locks, log, notices, root

_LONGEST_WAIT = clock.DAY  # For an extraction that has too few others to be folded in with.
_LARGE_BACKLOG = 500


class _Trigger(Record):
    at: float = 0  # In milliseconds, as cursor-memory has it.


class Waits(Record):
    """Why the last round could not reach a provider."""

    reasons: list[str] = []


def last_waits() -> list[str]:
    return record_files.read(Waits, layout.WAITS.path()).reasons


def why_waiting() -> str:
    """Return what holds up all learning, if anything does."""
    permits = policy.overall()
    if not permits.may_learn:
        return permits.may_learn.reason
    if cursor_memory.is_installed():
        return cursor_memory.WAITING
    if any(cursor_memory.lock_files(permits.settings).values()):
        return "a run of cursor-memory holds a lock"
    return ""


@contextmanager
def learning_round(run: Run) -> Iterator[None]:
    root.prepare()
    with locks.lane("learn", wait=clock.HOUR):
        plans.finish()
        cursor_memory.adopt_early_queue()
        stage1.quarantine_unreadable()
        try:
            yield
        except models.OutOfCalls as reason:
            run.waiting.append(str(reason))
        if run.done or run.waiting:
            record_files.write(layout.WAITS.path(), Waits(reasons=unique(run.out_of_reach)))
        if run.done:
            backlog.take_stock()
        if run.errors:
            health.failed("learning", run.errors[0])
        elif run.done:
            health.succeeded("learning")


def run_due(tell: Callable[[str], None] | None = None) -> None:
    """Do what is due. With someone to `tell`, ignore back-off and wait for a running round."""
    if reason := why_waiting():
        if reason == cursor_memory.WAITING:
            notices.post(reason, reason)
        return
    if not tell and (health.of("learning").is_backing_off or locks.is_busy("learn")):
        return
    settings = Settings()
    run = Run(tell=tell)
    with learning_round(run):
        _consolidate_if_due(run, settings)  # First, so that extraction cannot use up its calls.
        _learn_hinted(run, settings)
        if reason := cadence.why_not_due(settings):
            log.write("capture", f"skip: {reason}")
        elif not run.should_give_up:
            _extract_due(run)
            _consolidate_if_due(run, settings)
    if tell and run.errors:
        raise run.errors[0]


def _learn_hinted(run: Run, settings: Settings) -> None:
    """Listen to the quiet chats that may hold a rule, so that the next chat has it."""
    quiet = [chat for chat in hinted.waiting() if run.tell or not chat.seconds_to_quiet(settings)]
    stored = {chat.path for chat in quiet if os.path.exists(chat.path)}
    if stored and not run.errors:
        extract.read_all(run, backlog.marked_in(stored), with_facts=False)
    if not run.errors:
        for chat in quiet:
            hinted.remove(chat)


def seconds_to_next_quiet() -> float:
    """Return how long it is worth waiting for a hinted chat. With no model to ask, it is not."""
    if why_waiting():
        return 0
    settings = Settings()
    waits = []
    for chat in hinted.waiting():
        account = chat.host in hosts.NAMES and readers.account_of(settings, hosts.load(chat.host))
        if account and notices.was_told(readers.notice(account)[0]):
            waits.append(chat.seconds_to_quiet(settings))
    return min(filter(None, waits), default=0)


def _extract_due(run: Run) -> None:
    scanned = layout.BACKLOG_SCANNED.path()
    if not run.tell and clock.within(files.modified(scanned), clock.HOUR):
        return
    cadence.begin()
    errors_before = len(run.errors)
    waiting_before = len(run.waiting)
    pieces = backlog.unread()
    # With no model the backlog only grows, and is not worth reading again after every turn.
    if len(pieces) > _LARGE_BACKLOG:
        files.write(scanned, "", durable=False)
    extract.read_all(run, pieces)
    is_all_waiting = not run.done and len(run.waiting) > waiting_before
    if len(run.errors) == errors_before and not is_all_waiting:
        backlog.settle()
        cadence.end()


def _consolidate_if_due(run: Run, settings: Settings) -> None:
    pending = stage1.pending()
    is_old = any(not clock.within(files.modified(found.path), _LONGEST_WAIT) for found in pending)
    if run.errors or not pending or not (is_old or len(pending) >= settings.consolidate_threshold):
        return
    trigger = layout.CONSOLIDATION_TRIGGER.path()
    last = record_files.read(_Trigger, trigger).at / 1000
    if run.tell or not clock.within(last, settings.consolidate_debounce_ms / 1000):
        record_files.write(trigger, _Trigger(at=int(time.time() * 1000)))
        consolidate.fold_all(run, consolidate.batches())


def _asked_for(tell: Callable[[str], None]) -> Run:
    if reason := why_waiting():
        raise models.Waiting(reason)
    return Run(tell=tell)


def extract_now(project: Project, chosen: list[Chat], tell: Callable[[str], None]) -> Run:
    """Read the chosen chats; or else all that is waiting, and this project's imported chats."""
    run = _asked_for(tell)
    with learning_round(run):
        also = {chat.path for chat in chosen} or set(chat_files.paths_of(project.tags))
        extract.read_all(run, backlog.unread(also, only=bool(chosen)))
    return run


def consolidate_now(project: Project, tell: Callable[[str], None]) -> Run:
    run = _asked_for(tell)
    with learning_round(run):
        consolidate.fold_all(run, consolidate.batches() or _for_cues(project))
    return run


def _for_cues(project: Project) -> list[Batch]:
    """With nothing pending, notes can still be given cues, by the model of the latest chat."""
    batch = Batch(scope=project.tag, workspace=project.workspace, host="")
    if stored := chat_files.paths_of(project.tags):
        batch.host = chat_files.at(max(stored, key=files.modified)).host
    try:
        models.choose(batch.workspace, batch.host, batch.mark, attended=True)
    except models.Waiting:
        return []
    return [batch]
