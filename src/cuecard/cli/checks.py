"""What `doctor` checks. Each check yields findings, and every failure comes with its fix."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable, Iterator

from cuecard.cli import host_checks, output, report
from cuecard.cli.findings import REINSTALL, Finding, verdict
from cuecard.core import clock, files, locks, log, paths, process, store
from cuecard.core.errors import CuecardError, explain
from cuecard.core.settings import Settings
from cuecard.learn import cadence, predecessor
from cuecard.memory import db, recall, spool
from cuecard.remote import account


def _machine() -> Iterator[Finding]:
    yield Finding("python", "ok", sys.version.split()[0])
    has_fts5, git = db.has_fts5(), process.find_program("git")
    yield verdict(
        "fts5",
        has_fts5,
        f"SQLite {'has' if has_fts5 else 'lacks'} FTS5",
        "install a Python whose SQLite has it, then " + REINSTALL,
    )
    yield verdict(
        "git", bool(git), git or "not found, so notes have no history", "install git", "warn"
    )


def _store() -> Iterator[Finding]:
    store.check()
    nearest = next(folder for folder in paths.upwards(paths.store()) if os.path.lexists(folder))
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(bytes(65536))
    except OSError as error:
        yield Finding(
            "store",
            "FAIL",
            f"cannot write in {nearest}: {error.strerror}",
            "free some space or mend its permissions, or set CUECARD_HOME",
        )
        return
    recall.catch_up(output.here())
    yield verdict(
        "store",
        not store.is_paused(),
        paths.store() + " (paused)" * store.is_paused(),
        "run `cuecard resume`",
        "warn",
    )
    for path in files.listing(paths.store("raw", "quarantine")):
        yield Finding(
            "store",
            "warn",
            f"an unreadable stage-1 file is in {path}",
            "mend it and move it to raw/stage1, or delete it",
        )


def _config() -> Iterator[Finding]:
    settings = Settings(output.here().workspace)
    problems = account.problems(settings)
    yield from (Finding("config", "FAIL", problem, "correct or remove it") for problem in problems)
    if settings.untrusted:
        yield Finding(
            "config", "warn", settings.trust_notice, "run `cuecard trust` if the file is yours"
        )
    elif not problems:
        yield Finding("config", "ok", "no errors")


def _queues() -> Iterator[Finding]:
    queues, health = report.queues(), log.health("capture")
    is_stale = any(not clock.within(files.modified(path), clock.HOUR) for path in spool.waiting())
    is_stuck = is_stale or queues["failed_captures"] or health["failures"] >= log.KEEPS_FAILING
    detail = (
        f"{queues['captures']} queued, {queues['failed_captures']} failed. {health['why']}".strip()
    )
    yield verdict(
        "capture",
        not is_stuck,
        detail,
        "run `cuecard sync`, which retries and names the cause; what stays in "
        f"{paths.store('spool', 'failed')} can be deleted",
    )
    detail = (
        f"{queues['uploads']} waiting, {len(queues['set_aside'])} set aside. "
        f"{queues['upload_error']}"
    ).strip()
    yield verdict(
        "outbox",
        not (queues["upload_error"] or queues["set_aside"]),
        detail,
        "run `cuecard sync`, then `cuecard status`",
        "warn",
    )


def _locks() -> Iterator[Finding]:
    settings = Settings()
    stale = sum(
        not is_fresh for is_fresh in predecessor.locks(settings).values()
    ) + cadence.stuck_flags(settings)
    busy = [
        lane
        for lane in ("capture", "notes", "outbox", "learn")
        if os.path.isdir(paths.state()) and locks.is_busy(lane)
    ]
    detail = f"{stale} stale; in use: {', '.join(busy) or 'none'}"
    yield verdict("locks", not stale, detail, "run `cuecard extract --clear-stuck`", "warn")


def _learning() -> Iterator[Finding]:
    settings = Settings()
    facts, failures = report.learning(settings), log.health("learning")["failures"]
    if not settings["learn"]:
        yield Finding("model", "ok", "model learning is turned off")
    elif failures:
        status = "FAIL" if failures >= log.KEEPS_FAILING else "warn"
        yield Finding(
            "model",
            status,
            facts["error"],
            "log in to that CLI or mend the endpoint, then run `cuecard extract`",
        )
    elif settings["modelUrl"]:
        from cuecard.learn import endpoint

        problem = endpoint.probe(settings)
        yield verdict(
            "model",
            not problem,
            problem or facts["models"][0],
            "start it, or correct CUECARD_MODEL_URL and CUECARD_MODEL_KEY",
        )
    else:
        detail = ", ".join(facts["models"]) or "none found; all else works without one"
        yield verdict(
            "model",
            bool(facts["models"]),
            detail,
            "install a host's CLI, or set CUECARD_MODEL_URL",
            "warn",
        )


def _login() -> Iterator[Finding]:
    place = output.here()
    found = report.login(Settings(place.workspace), place)
    fixes = {
        "rejected": "run `cuecard logout`, then `cuecard login`",
        "quota": "see your Supermemory plan",
    }
    yield verdict(
        "login",
        found["ok"],
        found["detail"],
        fixes.get(found["state"], "check the network, and `cuecard config`"),
    )


_CHECKS: tuple[Callable[[], Iterator[Finding]], ...] = (
    _machine,
    _store,
    _config,
    host_checks.hosts,
    host_checks.mcp,
    _queues,
    _locks,
    _learning,
    _login,
)


def findings() -> Iterator[Finding]:
    for check in _CHECKS:
        try:
            yield from check()
        except (CuecardError, OSError) as error:
            yield Finding(
                check.__name__.lstrip("_"),
                "FAIL",
                explain(error),
                "mend what it names, and run `cuecard doctor` again",
            )
            if check is _store:
                return  # The other checks would touch it.
