"""What `doctor` checks. Each check yields findings, and every failure comes with its fix."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cuecard.cli import output, report, setup, trials
from cuecard.core import clock, config_files, files, jsontext, locks, log, paths, process, store
from cuecard.core.errors import CuecardError, explain
from cuecard.core.jsontext import as_dict, strings
from cuecard.core.settings import Settings
from cuecard.core.text import count
from cuecard.hosts import HOSTS
from cuecard.install import mcp_files, neighbours, wiring
from cuecard.learn import cadence, predecessor
from cuecard.memory import db, recall, spool
from cuecard.remote import account

_REINSTALL = "run `cuecard install` again"
_RULE = "Trial runs answer in haiku"


class Finding(NamedTuple):
    check: str
    status: str
    detail: str
    fix: str = ""


def _verdict(check: str, is_fine: bool, detail: str, fix: str, otherwise: str = "FAIL") -> Finding:
    return Finding(check, "ok", detail) if is_fine else Finding(check, otherwise, detail, fix)


def _machine() -> Iterator[Finding]:
    yield Finding("python", "ok", sys.version.split()[0])
    has_fts5, git = db.has_fts5(), process.find_program("git")
    yield _verdict(
        "fts5",
        has_fts5,
        f"SQLite {'has' if has_fts5 else 'lacks'} FTS5",
        "install a Python whose SQLite has it, then " + _REINSTALL,
    )
    yield _verdict(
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
    yield _verdict(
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
    yield from (
        Finding("config", "FAIL", problem, "correct or remove it")
        for problem in account.problems(settings)
    )
    if settings.untrusted:
        yield Finding(
            "config", "warn", settings.trust_notice, "run `cuecard trust` if the file is yours"
        )
    elif not account.problems(settings):
        yield Finding("config", "ok", "no errors")


def _hosts() -> Iterator[Finding]:
    wired, captures = wiring.wired_hosts(), report.last_captures()
    plugins = [folder for folder, name in neighbours.plugins().items() if name == "cuecard"]
    for host in HOSTS.values():
        as_plugin = host.NAME != "grok" and [
            folder for folder in plugins if folder.startswith(host.folder())
        ]
        try:
            config_files.read(host.wiring()[0])
            if host in wired:
                yield _try_hooks(host.NAME, wiring.our_commands(host), {})
            elif as_plugin:
                yield _try_hooks(
                    host.NAME,
                    wiring.plugin_commands(host, as_plugin[-1]),
                    {"CLAUDE_PLUGIN_ROOT": as_plugin[-1]},
                )
            elif host in wiring.present_hosts():
                yield Finding(host.NAME, "warn", "not wired", "run `cuecard install`")
        except CuecardError as error:
            yield Finding(host.NAME, "FAIL", str(error), "mend what it names, then " + _REINSTALL)
        if host in wired or as_plugin or host.NAME in captures:
            fix = (
                setup.CODEX_TRUST
                if host.NAME == "codex"
                else "restart it, and finish one chat turn"
            )
            yield _verdict(
                host.NAME,
                host.NAME in captures,
                f"last capture: {captures.get(host.NAME, 'none yet')}",
                fix,
                "warn",
            )
    for problem in neighbours.rivals() + neighbours.doubles([host.NAME for host in wired]):
        yield Finding("double install", "warn", problem, "keep one of the two")
    if predecessor.is_installed():
        yield Finding("double install", "warn", predecessor.WAITING, "run `cuecard install`")


def _try_hooks(name: str, commands: dict[str, str], env: dict[str, str]) -> Finding:
    """Play a chat through the installed commands, and see a rule go out and a turn come in."""
    if missing := [event for event in HOSTS[name].EVENTS if event not in commands]:
        raise CuecardError(f"no hook is installed for {', '.join(missing)}")
    with trials.scratch() as place:
        place.env |= env
        place.cuecard("remember", "--always", _RULE)
        given = ""
        for event in HOSTS[name].EVENTS:
            payload = place.payload(name, event, "trial", prompt="a trial prompt about quokkas")
            try:
                given += trials.context_in(place.shell(commands[event], payload))
            except CuecardError as error:
                raise CuecardError(f"its {event} hook fails: {error}") from error
        place.cuecard("sync")
        stored = "".join(map(files.read_text, place.chat_files()))
    if _RULE not in given or "quokkas" not in stored:
        raise CuecardError("its hooks run, but recall or capture nothing: the zipapp may be gone")
    return Finding(name, "ok", f"{count(len(commands), 'hook')} ran, recalled and captured")


def _mcp() -> Iterator[Finding]:
    commands: dict[str, list[str]] = {}
    for host in wiring.wired_hosts():
        entries = [
            entry
            for entry in mcp_files.servers(host.wiring()[1]).values()
            if mcp_files.is_ours(entry)
        ]
        if entries:
            commands[host.LABEL] = [str(entries[0].get("command")), *strings(entries[0]["args"])]
        else:
            yield Finding("mcp", "FAIL", f"{host.LABEL} has no entry for the server", _REINSTALL)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    messages = (
        {"id": 1, "method": "initialize", "params": hello},
        {"id": 2, "method": "tools/list"},
    )
    text = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    for label, command in (commands or {"this copy": [*process.own_command(), "mcp"]}).items():
        with trials.scratch() as place:
            try:
                reply = jsontext.object_in(place.run(command, text).strip().rpartition("\n")[2])
                tools = as_dict(reply.get("result")).get("tools", [])
                yield _verdict(
                    "mcp",
                    bool(tools),
                    f"{label}: the server lists {count(len(tools), 'tool')}",
                    _REINSTALL,
                )
            except CuecardError as error:
                yield Finding(
                    "mcp", "FAIL", f"{label}: the server does not start: {error}", _REINSTALL
                )


def _queues() -> Iterator[Finding]:
    queues, health = report.queues(), log.health("capture")
    is_stale = any(not clock.within(files.modified(path), clock.HOUR) for path in spool.waiting())
    is_stuck = is_stale or queues["failed_captures"] or health["failures"] >= log.KEEPS_FAILING
    detail = (
        f"{queues['captures']} queued, {queues['failed_captures']} failed. {health['why']}".strip()
    )
    yield _verdict(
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
    yield _verdict(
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
    yield _verdict("locks", not stale, detail, "run `cuecard extract --clear-stuck`", "warn")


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
        yield _verdict(
            "model",
            not problem,
            problem or facts["models"][0],
            "start it, or correct CUECARD_MODEL_URL and CUECARD_MODEL_KEY",
        )
    else:
        detail = ", ".join(facts["models"]) or "none found; all else works without one"
        yield _verdict(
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
    yield _verdict(
        "login",
        found["ok"],
        found["detail"],
        fixes.get(found["state"], "check the network, and `cuecard config`"),
    )


_CHECKS: tuple[Callable[[], Iterator[Finding]], ...] = (
    _machine, _store, _config, _hosts, _mcp, _queues, _locks, _learning, _login,
)  # fmt: skip


def findings() -> Iterator[Finding]:
    for check in _CHECKS:
        try:
            yield from check()
        except (CuecardError, OSError) as error:
            yield Finding(
                check.__name__[1:],
                "FAIL",
                explain(error),
                "mend what it names, and run `cuecard doctor` again",
            )
            if check is _store:
                return  # The other checks would touch it.
