"""The short-lived process that does what hooks only queue. Each kind of work has its own lane."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable

from cuecard.core import locks, log, store
from cuecard.core.digest import sha
from cuecard.core.errors import explain
from cuecard.remote import mailbox


def run_detached() -> int:
    try:
        store.prepare()
        os.chdir(os.path.abspath(os.sep))  # A working directory cannot be deleted on Windows.
        _attempt("remote", _look_up)
        if sys.platform != "win32":
            os.nice(10)
        _take_turn()
    except Exception as error:
        log.fault("capture", error)
    return 0


def _take_turn() -> None:
    """Wait behind the worker that is capturing, unless one with our settings waits already."""
    ours = sorted(
        pair
        for pair in os.environ.items()
        if pair[0].startswith(("SUPERMEMORY_", "CUECARD_", "MEMORY_"))
    )
    for stage, work in (("capture", _capture), ("remote", _upload)):
        with contextlib.ExitStack() as queue:
            try:
                queue.enter_context(locks.lane(f"next-{stage}-{sha(repr(ours), 2)}", wait=0))
                with locks.lane(f"worker-{stage}", wait=600):
                    queue.close()
                    _attempt(stage, work)
            except TimeoutError:
                return
    _attempt("extract", _learn)
    _attempt("capture", _tidy)


def run_inline() -> None:
    """Capture and upload before returning."""
    _attempt("capture", _capture)
    _attempt("remote", lambda: _upload(now=True))


def run_now(tell: Callable[[str], None]) -> list[tuple[str, str]]:
    """Do all queued work, ignoring back-off. Return what went wrong, and in which stage."""
    from cuecard.learn import schedule
    from cuecard.work import intake, upkeep

    store.prepare()
    steps = (
        ("remote", _look_up),
        ("capture", lambda: intake.drain(now=True)),
        ("remote", lambda: _upload(now=True)),
        ("extract", lambda: schedule.run_due(tell)),
        ("capture", lambda: upkeep.tidy(now=True)),
    )
    return [(name, problem) for name, step in steps if (problem := _attempt(name, step))]


def _attempt(name: str, step: Callable[[], object]) -> str:
    try:
        step()
    except Exception as error:
        log.fault(name, error)
        return explain(error)
    return ""


def _look_up() -> None:
    if mailbox.requests():
        from cuecard.remote import lookups

        lookups.answer_all()


def _capture() -> None:
    from cuecard.work import intake

    intake.drain()


def _upload(*, now: bool = False) -> None:
    from cuecard.remote import upload

    upload.send_all(now=now)


def _learn() -> None:
    from cuecard.learn import schedule

    schedule.run_due()


def _tidy() -> None:
    from cuecard.work import upkeep

    upkeep.tidy()
