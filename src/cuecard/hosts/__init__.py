"""The agents that we run in: one package each, loaded by name. See `host.py`."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.hosts.host import Host, Origin

# Those that `install` can wire.
WIRED_NAMES = ("cursor", "grok", "codex", "gemini", "opencode", "copilot", "claude")
# In the order of asking whose a payload is: the others' also look like Claude Code's.
NAMES = ("vscode", *WIRED_NAMES)
# Its dialect is the common one, so a payload with no host's marks is its.
_UNMARKED = "claude"


def load(name: str) -> Host:
    if name not in NAMES:
        raise CuecardError(f"there is no host {name[:40]!r}")
    host: Host = __import__(f"cuecard.hosts.{name}", fromlist=["HOST"]).HOST
    return host


def every() -> list[Host]:
    """Return each host that has files of its own to wire and search."""
    return [load(name) for name in WIRED_NAMES]


def labels() -> str:
    return ", ".join(host.label for host in every())


def sender_of(payload: Json, named: str = "") -> Host:
    """Tell who sent a payload. Its marks overrule the hook's `--host`: hosts run each other's."""
    if named not in NAMES:
        named = _UNMARKED
    for name in (named, *NAMES):
        host = load(name)
        if host.has_marked(payload):
            return host
    if "hook_event_name" not in payload:
        raise CuecardError("the payload names no hook event")
    return load(named)


def identify(source: str) -> tuple[Host, Origin] | None:
    """Tell a transcript's host, chat and workspace from the file alone."""
    for host in map(load, NAMES):
        if origin := host.transcripts.identify(source):
            return host, origin
    return None
