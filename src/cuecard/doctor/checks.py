"""What `doctor` checks. Each check yields findings, and every failure comes with its fix."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable, Iterator

from cuecard import hosts
from cuecard.base import clock, files, paths, process
from cuecard.base.errors import CuecardError, explain
from cuecard.chats import spool
from cuecard.config import policy
from cuecard.config.policy import Policy
from cuecard.config.settings import Settings
from cuecard.doctor import host_checks, note_checks, report
from cuecard.doctor.findings import REINSTALL, Finding, fail, ok, warn
from cuecard.learn import cadence, host_cli
from cuecard.notes import stage1
from cuecard.recall import searching
from cuecard.remote import accounts
from cuecard.search import db
from cuecard.store import health, layout, locks, root
from cuecard.userdata.sync import link


def _machine(permits: Policy) -> Iterator[Finding]:
    yield ok("python", sys.version.split()[0])
    if db.has_fts5():
        yield ok("fts5", "SQLite has FTS5")
    else:
        yield fail(
            "fts5", "SQLite lacks FTS5", "install a Python whose SQLite has it, then " + REINSTALL
        )
    program = process.find_program("git")
    yield warn(
        "git", program or "not found, so notes have no history", "install git", unless=program
    )


def _store(permits: Policy) -> Iterator[Finding]:
    root.check()
    nearest = next(filter(os.path.lexists, paths.upwards(layout.root())))
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(bytes(65536))
    except OSError as error:
        yield fail(
            "store",
            f"cannot write in {nearest}: {error.strerror}",
            "free some space or mend its permissions, or set CUECARD_HOME",
        )
        return
    yield from note_checks.run()
    searching.catch_up(permits.project)
    if permits.is_paused:
        yield warn("store", f"{layout.root()} (paused)", "run `cuecard resume`")
    else:
        yield ok("store", layout.root())
    for path in stage1.quarantined():
        yield warn(
            "store",
            f"an unreadable stage-1 file is in {path}",
            "mend it and move it to raw/stage1, or delete it",
        )


def _config(permits: Policy) -> Iterator[Finding]:
    settings = permits.settings
    problems = accounts.problems(settings)
    for problem in problems:
        yield fail("config", problem, "correct or remove it")
    if settings.untrusted:
        yield warn("config", settings.trust_notice, "run `cuecard trust` if the file is yours")
    elif not problems:
        yield ok("config", "no errors")


def _queues(permits: Policy) -> Iterator[Finding]:
    queues = report.queues()
    capturing = health.of("capture")
    is_stale = any(not clock.within(files.modified(path), clock.HOUR) for path in spool.waiting())
    yield fail(
        "capture",
        f"{queues.captures} queued, {queues.failed_captures} failed. {capturing.why}".strip(),
        "run `cuecard sync`, which retries and names the cause; what stays in "
        f"{layout.FAILED_JOBS.path()} can be deleted",
        unless=not (is_stale or queues.failed_captures or capturing.keeps_failing),
    )
    yield warn(
        "outbox",
        f"{queues.uploads} waiting, {len(queues.set_aside)} set aside. "
        f"{queues.upload_error}".strip(),
        "run `cuecard sync`, then `cuecard status`",
        unless=not (queues.upload_error or queues.set_aside),
    )


def _sync(permits: Policy) -> Iterator[Finding]:
    found = link.report()
    if found.remote:
        yield warn(
            "sync",
            ". ".join([found.summary, *found.problems]),
            "check that `git ls-remote` reaches it without asking, then run `cuecard sync`",
            unless=not found.problems,
        )


def _locks(permits: Policy) -> Iterator[Finding]:
    from cuecard.learn import cursor_memory

    stale = list(cursor_memory.lock_files(permits.settings).values()).count(False)
    stale += cadence.stuck_flags(permits.settings)
    busy = []
    if os.path.isdir(layout.STATE.path()):  # Or asking would make the store.
        busy = list(filter(locks.is_busy, ("capture", "notes", "outbox", "learn")))
    detail = f"{stale} stale; in use: {', '.join(busy) or 'none'}"
    yield warn("locks", detail, "run `cuecard extract --clear-stuck`", unless=not stale)


def _learning(permits: Policy) -> Iterator[Finding]:
    settings = Settings()
    learning = health.of("learning")
    found = ", ".join(report.model_accounts(settings))
    if not settings.learn:
        yield ok("model", "model learning is turned off")
    elif learning.failures:
        verdict = fail if learning.keeps_failing else warn
        yield verdict(
            "model",
            learning.why,
            "log in to that CLI or mend the endpoint, then run `cuecard extract`",
        )
    elif settings.model_url:
        from cuecard.learn import endpoint

        problem = endpoint.probe(settings)
        yield fail(
            "model",
            problem or found,
            "start it, or correct CUECARD_MODEL_URL and CUECARD_MODEL_KEY",
            unless=not problem,
        )
    else:
        yield warn(
            "model",
            found or "none found; all else works without one",
            "install a host's CLI, or set CUECARD_MODEL_URL",
            unless=found,
        )


def _model_commands(permits: Policy) -> Iterator[Finding]:
    if permits.settings.learn and not permits.settings.model_url:
        for host in hosts.every():
            for caveat in host_cli.caveats(host.model) if host.model else []:
                problem, _, fix = caveat.rpartition(": ")
                yield warn("model", problem, fix)


def _login(permits: Policy) -> Iterator[Finding]:
    found = report.login(permits)
    fixes = {
        "rejected": "run `cuecard logout`, then `cuecard login`",
        "quota": "see your Supermemory plan",
    }
    if "HTTP 403" in found.detail:
        fixes["rejected"] = (
            "give the key this tag in Supermemory, or set localOnly for this project"
        )
    fix = fixes.get(found.state, "check the network, and `cuecard config`")
    yield fail("login", found.detail, fix, unless=found.ok)


_CHECKS: dict[str, Callable[[Policy], Iterator[Finding]]] = {
    "machine": _machine,
    "store": _store,
    "config": _config,
    "hosts": lambda _: host_checks.hooks(),
    "mcp": lambda _: host_checks.servers(),
    "wiring": lambda permits: host_checks.key_wiring(permits.settings),
    "queues": _queues,
    "sync": _sync,
    "locks": _locks,
    "learning": _learning,
    "models": _model_commands,
    "login": _login,
}


def run_all(workspace: str) -> Iterator[Finding]:
    for name, check in _CHECKS.items():
        try:
            yield from check(policy.for_workspace(workspace))
        except (CuecardError, OSError) as error:
            yield fail(name, explain(error), "mend what it names, and run `cuecard doctor` again")
            if check is _store:
                return  # The other checks would touch it.
