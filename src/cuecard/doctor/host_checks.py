"""`doctor`'s checks of the wiring: it runs what the hosts would run."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator

from cuecard import hosts
from cuecard.base import clock, config_files, files, jsontext, process
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_dict, as_list, first_str, strings
from cuecard.base.text import count
from cuecard.config.settings import Settings
from cuecard.doctor import host_states, report, trials
from cuecard.doctor.findings import REINSTALL, Finding, fail, ok, warn
from cuecard.hosts.file_changes import SERVER
from cuecard.hosts.host import Host
from cuecard.install import mcp_files, neighbours, wiring
from cuecard.install.changes import Changes
from cuecard.learn import cursor_memory
from cuecard.remote import accounts

_RULE = "Trial runs answer in haiku"
_HANDSHAKE = (
    {
        "id": 1,
        "method": "initialize",
        "params": {"protocolVersion": "2025-06-18", "capabilities": {}},
    },
    {"id": 2, "method": "tools/list"},
)


def hooks() -> Iterator[Finding]:
    captures = report.last_captures()
    heard = host_states.last_heard()  # An imported chat does not show that the hooks run.
    for host in hosts.every():
        yield from _of_host(host, captures.get(host.name, "") if host.name in heard else "")
    for problem in neighbours.rivals() + neighbours.doubles(wiring.wired_hosts()):
        yield warn("double install", problem, "keep one of the two")
    for problem in neighbours.hazards(wiring.wired_hosts()):
        yield warn("shell", problem, "start it from PowerShell")
    if cursor_memory.is_installed():
        yield warn("double install", cursor_memory.WAITING, "run `cuecard install`")


def _of_host(host: Host, last_capture: str) -> Iterator[Finding]:
    commands = wiring.our_commands(host)
    copies = neighbours.copies_run_by(host)
    try:
        config_files.read(host.wiring.hooks_path())
        if commands:
            yield _try_hooks(host, commands, {})
        elif copies:
            yield _try_hooks(
                host, wiring.plugin_commands(host, copies[-1]), {"CLAUDE_PLUGIN_ROOT": copies[-1]}
            )
        elif host in wiring.present_hosts():
            yield warn(host.name, "not wired", "run `cuecard install`")
    except CuecardError as error:
        yield fail(host.name, str(error), "mend what it names, then " + REINSTALL)
    if commands or copies or last_capture:
        yield _capture(host, last_capture)


def _capture(host: Host, last: str) -> Finding:
    if not last:
        return warn(
            host.name,
            "last capture: none yet",
            host.hook_approval or "restart it, and finish one chat turn",
        )
    if host.hook_approval and clock.iso(files.modified(host.wiring.hooks_path())) > last:
        return warn(
            host.name, f"last capture: {last}, before its hooks changed", host.hook_approval
        )
    return ok(host.name, f"last capture: {last}")


def _try_hooks(host: Host, commands: dict[str, str], env: dict[str, str]) -> Finding:
    """Play a chat through the installed commands, and see a rule go out and a turn come in."""
    if missing := [event for event in host.dialect.EVENTS if event not in commands]:
        raise CuecardError(f"no hook is installed for {', '.join(missing)}")
    with trials.scratch() as trial:
        trial.env |= env
        trial.cuecard("remember", "--always", _RULE)
        told = ""
        for event in host.dialect.EVENTS:
            payload = trial.payload(host, event, prompt="a trial prompt about quokkas")
            try:
                told += trials.context_in(trial.shell(commands[event], payload))
            except CuecardError as error:
                raise CuecardError(f"its {event} hook fails: {error}") from error
        trial.cuecard("sync")
        stored = trial.cuecard("export")
    if _RULE not in told or "quokkas" not in stored:
        raise CuecardError("its hooks run, but recall or capture nothing: the zipapp may be gone")
    return ok(host.name, f"{count(len(commands), 'hook')} ran, recalled and captured")


def servers() -> Iterator[Finding]:
    wired = wiring.wired_hosts()
    if not wired:
        yield _try_server("this copy", [*process.own_command(), "mcp"])
    for host in wired:
        listed = mcp_files.servers(host.wiring.servers_path())
        ours = {name: entry for name, entry in listed.items() if mcp_files.is_ours(name, entry)}
        if not ours:
            yield fail("mcp", f"{host.label} has no entry for the server", REINSTALL)
            continue
        name = SERVER if SERVER in ours else next(iter(ours))
        command = [first_str(ours[name], "command"), *strings(ours[name].get("args"))]
        yield _try_server(host.label, command)
        if name != SERVER:
            yield warn("mcp", f'{host.label} has the server as "{name}", not "{SERVER}"', REINSTALL)


def key_wiring(settings: Settings) -> Iterator[Finding]:
    """A key that came by a variable or a file, and not by `login`, has changed no host."""
    if not accounts.has_key(settings):
        return
    for host in wiring.wired_hosts():
        plan = Changes.begin()
        with contextlib.suppress(CuecardError):  # `hooks` names a file that cannot be read.
            wiring.follow_key(plan, host, has_key=True)
        if plan.steps:
            yield warn(host.name, "not wired for your Supermemory key", REINSTALL)


def _try_server(label: str, command: list[str]) -> Finding:
    text = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in _HANDSHAKE)
    with trials.scratch() as trial:
        try:
            reply = jsontext.object_in(trial.run(command, text).strip().rpartition("\n")[2])
        except CuecardError as error:
            return fail("mcp", f"{label}: the server does not start: {error}", REINSTALL)
    listed = as_list(as_dict(reply.get("result")).get("tools"))
    return fail(
        "mcp", f"{label}: the server lists {count(len(listed), 'tool')}", REINSTALL, unless=listed
    )
