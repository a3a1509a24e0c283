"""What the server tells an agent when it connects."""

from __future__ import annotations

import sys
from collections.abc import Callable

from cuecard import hosts
from cuecard.base import process
from cuecard.base.text import line_bytes
from cuecard.config.policy import Policy
from cuecard.hosts.host import Host
from cuecard.install import hook_files, launcher
from cuecard.notes.index import note_index
from cuecard.recall import opening, rule_lines
from cuecard.store import log, root
from cuecard.team import place
from cuecard.userdata import migrations

# Codex passes on about 250 characters of this, and Grok about 2,000.
_USE = (
    "Memory of past chats. Call `recall` before work that history could help, and `remember` for "
    "decisions and hard-won fixes. Pass the project's folder as `workspace`."
)
_RULES_BYTES = 1600


def instructions(client: str, find_policy: Callable[[], Policy]) -> str:
    lines = [_USE]
    if bundle := process.running_bundle():
        lines.append(f"The `cuecard` command is: {launcher.plain(sys.executable, bundle)}")
    host = next((host for host in hosts.every() if client.lower().startswith(host.name)), None)
    lacks_hooks = bool(host and not (host.plugin_hooks or _is_wired(host)))
    if lacks_hooks:
        lines.append("Chats here are not remembered until the user runs `cuecard install`.")
    has_opening = host and host.hooks_can_open_chat and not lacks_hooks
    if not (has_opening or process.is_model_run()):
        with log.Spared("hook"):
            lines += _rules(find_policy(), host)
    return "\n".join(lines)


def _is_wired(host: Host) -> bool:
    return bool(hook_files.our_commands(host.wiring.hooks_path()))


def _rules(permits: Policy, host: Host | None) -> list[str]:
    root.check()
    if not permits.may_recall:
        return []
    migrations.run_due()
    note_index.refresh_briefly()
    rules = opening.rules_for(host, permits.project, permits.project.scopes)
    lines = rule_lines.lines(rule_lines.fitting(rules, _RULES_BYTES))
    with log.Spared("hook"):
        if place.is_in(permits.project.root):
            from cuecard.team import telling

            room = _RULES_BYTES - sum(map(line_bytes, lines))
            lines.append(telling.for_greeting(permits.project, host, room))
    return lines
