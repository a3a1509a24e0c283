"""`doctor`'s checks of the wiring: it runs what the hosts would run."""

from __future__ import annotations

import json
from collections.abc import Iterator

from cuecard.cli import report, setup, trials
from cuecard.cli.findings import REINSTALL, Finding, verdict
from cuecard.core import config_files, files, jsontext, process
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_dict, strings
from cuecard.core.text import count
from cuecard.hosts import HOSTS
from cuecard.install import mcp_files, neighbours, wiring
from cuecard.learn import predecessor

_RULE = "Trial runs answer in haiku"


def hosts() -> Iterator[Finding]:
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
            yield Finding(host.NAME, "FAIL", str(error), "mend what it names, then " + REINSTALL)
        if host in wired or as_plugin or host.NAME in captures:
            fix = (
                setup.CODEX_TRUST
                if host.NAME == "codex"
                else "restart it, and finish one chat turn"
            )
            yield verdict(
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


def mcp() -> Iterator[Finding]:
    commands: dict[str, list[str]] = {}
    for host in wiring.wired_hosts():
        entries = [
            entry
            for name, entry in mcp_files.servers(host.wiring()[1]).items()
            if mcp_files.is_ours(name, entry)
        ]
        if entries:
            commands[host.LABEL] = [str(entries[0].get("command")), *strings(entries[0]["args"])]
        else:
            yield Finding("mcp", "FAIL", f"{host.LABEL} has no entry for the server", REINSTALL)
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
                yield verdict(
                    "mcp",
                    bool(tools),
                    f"{label}: the server lists {count(len(tools), 'tool')}",
                    REINSTALL,
                )
            except CuecardError as error:
                yield Finding(
                    "mcp", "FAIL", f"{label}: the server does not start: {error}", REINSTALL
                )
