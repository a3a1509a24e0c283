"""The worker's stages. Each has its own lock, so that capture never waits behind a model."""

from __future__ import annotations

import contextlib
import os
import sys
import time

from cuecard.base.digest import sha
from cuecard.config import options, policy, projects
from cuecard.remote import mailbox
from cuecard.store import layout, locks, log, redaction_mark, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from cuecard.config.projects import Project


_LONGEST_STAY = 30 * 60  # Seconds. A chat that is busy for longer starts another worker.
_POLL_SECONDS = 2


def run_detached() -> int:
    with log.Spared("capture"):
        root.prepare()
        os.chdir(os.path.abspath(os.sep))  # A working directory cannot be deleted on Windows.
        _attempt("remote", _look_up)  # A hook may be waiting for this one.
        if sys.platform != "win32":
            os.nice(10)
        _attempt("capture", remove_old_secrets)
        is_urgent = _has_chat_begun_or_ended()
        touched: list[Project] = []
        has_captured = _in_turn("capture", lambda: touched.extend(_capture()))
        has_uploaded = has_captured and _in_turn("remote", _upload)
        _attempt("capture", lambda: _check_citations(touched))
        _exchange(is_urgent=is_urgent)
        if has_uploaded:
            _attempt("extract", _learn)
            _exchange()
            _attempt("capture", _tidy)
            _attempt("extract", _await_quiet)
            _exchange()
    return 0


def _in_turn(stage: str, work: Callable[[], None]) -> bool:
    """Wait behind the worker that is at this stage, unless one with our settings waits already."""
    ours = sorted(
        pair for pair in os.environ.items() if pair[0].startswith(options.VARIABLE_PREFIXES)
    )
    with contextlib.ExitStack() as waiting:
        try:
            waiting.enter_context(locks.lane(f"next-{stage}-{sha(repr(ours), 2)}", wait=0))
            with locks.lane(f"worker-{stage}", wait=600):
                waiting.close()
                _attempt(stage, work)
        except TimeoutError:
            return False
    return True


def run_inline() -> None:
    """Capture and upload before returning."""
    _attempt("capture", _capture)
    _attempt("remote", lambda: _upload(now=True))


def run_now(tell: Callable[[str], None]) -> list[tuple[str, str]]:
    """Do all queued work, ignoring back-off. Return what went wrong, and in which stage."""
    root.prepare()
    steps = (
        ("remote", _look_up),
        ("capture", remove_old_secrets),
        ("capture", lambda: _capture(now=True)),
        ("remote", lambda: _upload(now=True)),
        ("extract", lambda: _learn(tell)),
        ("capture", lambda: _check_citations(projects.known().values())),
        ("capture", lambda: _tidy(now=True)),
    )
    return [(name, problem) for name, step in steps if (problem := _attempt(name, step))]


def _attempt(name: str, step: Callable[[], object]) -> str:
    try:
        step()
    except Exception as error:
        return log.fault(name, error)
    return ""


# Each stage imports its own code, so that the first is not kept waiting for the others'.


def _look_up() -> None:
    if mailbox.requests():
        from cuecard.remote import lookups

        lookups.answer_all()


def remove_old_secrets() -> None:
    if redaction_mark.is_behind():
        from cuecard.userdata import old_secrets

        old_secrets.remove_once()


def _capture(*, now: bool = False) -> list[Project]:
    from cuecard.worker import intake

    return intake.drain(now=now)


def _check_citations(wanted: Iterable[Project]) -> None:
    from cuecard.notes.citations import checking

    for project in wanted:
        if policy.for_project(project).may_record:
            with log.Spared("capture"):  # A repository that git cannot read holds up no other.
                checking.check(project)


def _upload(*, now: bool = False) -> None:
    from cuecard.remote import upload

    upload.send_all(now=now)


def _has_chat_begun_or_ended() -> bool:
    if not os.path.exists(layout.LINK.path()):
        return False
    from cuecard.chats import spool

    with log.Spared("capture"):
        return any(spool.read(path).moment in ("start", "end") for path in spool.waiting())
    return False


def _exchange(*, is_urgent: bool = False) -> None:
    if os.path.exists(layout.LINK.path()) and policy.overall().may_send:
        from cuecard.userdata.sync import exchange
        from cuecard.worker import upkeep

        oldest = upkeep.oldest_kept(policy.overall().settings)
        _in_turn("sync", lambda: exchange.run_if_due(oldest, is_urgent=is_urgent))


def _learn(tell: Callable[[str], None] | None = None) -> None:
    from cuecard.learn import schedule

    schedule.run_due(tell)


def _await_quiet() -> None:
    """Stay until a hinted chat goes quiet, as no hook will say so. One worker is enough."""
    from cuecard.learn import schedule

    deadline = time.monotonic() + _LONGEST_STAY
    with contextlib.suppress(TimeoutError), locks.lane("quiet", wait=0):
        if not schedule.seconds_to_next_quiet():
            return
        while (wait := schedule.seconds_to_next_quiet()) and time.monotonic() < deadline:
            time.sleep(min(wait, _POLL_SECONDS))
        schedule.run_due()


def _tidy(*, now: bool = False) -> None:
    from cuecard.worker import upkeep

    upkeep.tidy(now=now)
