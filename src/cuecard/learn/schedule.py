"""Running the two stages: when they are due, or because the user asked."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cuecard.core import clock, files, locks, log, notices, paths, store
from cuecard.core.project import Project
from cuecard.core.settings import Settings
from cuecard.learn import backlog, cadence, consolidate, extract, models, predecessor, route
from cuecard.learn.models import Run
from cuecard.memory import chats, stage1

_LONGEST_WAIT, _LARGE_BACKLOG = clock.DAY, 500


def why_waiting(settings: Settings) -> str:
    """Return what holds up all learning, if anything does."""
    if not route.chosen(settings):
        return settings.problems[0] if settings.is_unreadable else "model learning is turned off"
    if store.is_paused():
        return "Cuecard is paused: `cuecard resume`"
    if predecessor.is_installed():
        return predecessor.WAITING
    return (
        "a run of cursor-memory holds a lock" if any(predecessor.locks(settings).values()) else ""
    )


@contextmanager
def _round(run: Run, *, wait: float) -> Iterator[None]:
    store.prepare()
    with locks.lane("learn", wait=wait):
        consolidate.finish_plan()
        stage1.adopt_early_queue()
        stage1.quarantine_unreadable()
        try:
            yield
        except models.OutOfCalls as reason:
            run.waiting.append(str(reason))
        if run.errors:
            log.failed("learning", run.errors[0])
        elif run.done:
            log.succeeded("learning")


def run_due(tell: Callable[[str], None] | None = None) -> None:
    """Do what is due. With someone to `tell`, ignore back-off and wait for a running round."""
    settings, run = Settings(), Run(tell)
    if reason := why_waiting(settings):
        if reason == predecessor.WAITING:
            notices.post(reason, reason)
        return
    if not tell and (log.is_backing_off("learning") or locks.is_busy("learn")):
        return
    with _round(run, wait=3600):
        _consolidate_if_due(run, settings)  # First, so that extraction cannot use up its calls.
        if reason := cadence.why_not_due(settings):
            log.write("capture", f"skip: {reason}")
        else:
            _extract_due(run)
            _consolidate_if_due(run, settings)
    for error in run.errors[:1] if tell else ():
        raise error


def _extract_due(run: Run) -> None:
    scanned = paths.state("backlog-scanned")
    if not run.tell and clock.within(files.modified(scanned), clock.HOUR):
        return
    cadence.begin()
    failed, waiting, pieces = len(run.errors), len(run.waiting), backlog.unread()
    # With no model the backlog only grows, and is not worth reading again after every turn.
    if len(pieces) > _LARGE_BACKLOG:
        files.write(scanned, "", durable=False)
    extract.read_all(run, pieces)
    if len(run.errors) == failed and (run.done or len(run.waiting) == waiting):
        backlog.settle()
        cadence.end()


def _consolidate_if_due(run: Run, settings: Settings) -> None:
    pending, trigger = stage1.pending(), paths.state("last-consolidate-trigger.json")
    is_old = any(not clock.within(files.modified(found.path), _LONGEST_WAIT) for found in pending)
    if (
        not pending
        or run.errors
        or (len(pending) < settings["consolidateThreshold"] and not is_old)
    ):
        return
    last = files.read_state(trigger, at=0.0)["at"] / 1000
    if run.tell or not clock.within(last, settings["consolidateDebounceMs"] / 1000):
        files.write_state(trigger, {"at": int(time.time() * 1000)})
        consolidate.fold_all(run, consolidate.batches())


def _asked_for(tell: Callable[[str], None]) -> Run:
    if reason := why_waiting(Settings()):
        raise models.Waiting(reason)
    return Run(tell)


def extract_now(place: Project, chosen: list[chats.Chat], tell: Callable[[str], None]) -> Run:
    """Read the chosen chats; or else all that is waiting, and this project's imported chats."""
    run = _asked_for(tell)
    with _round(run, wait=3600):
        also = {chat.path for chat in chosen} or set(chats.paths_of(place.tags))
        extract.read_all(run, backlog.unread(also, only=bool(chosen)))
    return run


def consolidate_now(place: Project, tell: Callable[[str], None]) -> Run:
    run = _asked_for(tell)
    with _round(run, wait=3600):
        consolidate.fold_all(run, consolidate.batches() or _for_cues(place))
    return run


def _for_cues(place: Project) -> list[consolidate.Batch]:
    """With nothing pending, notes can still be given cues, by the model of the latest chat."""
    latest = sorted(chats.paths_of(place.tags), key=files.modified)[-1:]
    batch = consolidate.Batch(
        place.tag, place.workspace, "".join(chats.at(path).host for path in latest), ""
    )
    try:
        models.choose(batch.workspace, batch.host, batch.mark, attended=True)
    except models.Waiting:
        return []
    return [batch]
