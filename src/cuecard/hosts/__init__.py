"""The agents we run in: one module each, fitting `base.Host`."""

from __future__ import annotations

from cuecard.hosts import claude, codex, cursor, grok

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Host

# In the order of asking: the others' payloads also look like Claude Code's.
HOSTS: dict[str, Host] = {"cursor": cursor, "grok": grok, "codex": codex, "claude": claude}


def sender_of(payload: Json) -> Host | None:
    return next((host for host in HOSTS.values() if host.owns(payload)), None)
