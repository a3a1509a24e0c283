"""What the server tells an agent when it connects."""

from __future__ import annotations

import sys

from cuecard import hosts
from cuecard.base import process
from cuecard.install import launcher
from cuecard.notes import note_index
from cuecard.recall import opening
from cuecard.store import log, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.config.policy import Policy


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
    is_told_by_hooks = any(
        client.lower().startswith(host.name) and host.hooks_can_open_chat for host in hosts.every()
    )
    if not (is_told_by_hooks or process.is_model_run()):
        with log.Spared("hook"):
            lines += _rules(find_policy())
    return "\n".join(lines)


def _rules(permits: Policy) -> list[str]:
    root.check()
    if not permits.may_recall:
        return []
    note_index.refresh_briefly()
    rules = opening.rule_lines(permits.project, _RULES_BYTES)
    if not rules:
        return []
    return ["The user's standing rules, newest first:", *rules.values()]
