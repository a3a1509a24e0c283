"""What the hooks know of a running chat, between one event and the next."""

from __future__ import annotations

import os

from cuecard.core import files, paths
from cuecard.core.digest import sha

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Event

_OWED = ("start_owed", "profile_owed", "notices_owed", "hits")


def name_of(host: str, session: str) -> str:
    return sha(f"{host}\n{session}", 32)


def path_of(host: str, session: str) -> str:
    return paths.state("chats", name_of(host, session) + ".json")


def read(path: str) -> Json:
    return files.read_state(
        path,
        # Where it runs, and under which settings.
        host="", session="", workspace="", project="", transcript="", email="", learn="", share={},
        began_as="", had_start=False,
        # The turn in hand, redacted.
        turn="", turns=0, prompt="", reply="", at="", branch="", open=False, paused=False,
        prompted_as="", asked_at=0.0, handled=[],
        # What the agent is owed, and what it has had.
        start_owed="new", start_offered=False, start_given="", start_at=0.0, profile_owed=False,
        notices_owed=False, hits=[], lookup="", shown=[], seen=[],
    )  # fmt: skip


def every() -> list[str]:
    return files.listing(paths.state("chats"), ".json")


def is_settled(event: Event) -> bool:
    """Say whether a tool event has nothing to deliver."""
    state = read(path_of(event.host, event.session))
    if not state["session"]:
        return True  # A subagent, or a chat that began before we were installed.
    has_arrived = state["lookup"] and os.path.exists(state["lookup"])
    return not (has_arrived or any(state[key] for key in _OWED))
