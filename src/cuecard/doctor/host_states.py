"""Whether each host runs our hooks, by what they have left behind. Nothing is run to find out."""

from __future__ import annotations

import os
from typing import Literal

from cuecard import hosts
from cuecard.base import clock, files
from cuecard.base.record import Record
from cuecard.chats import live_chats
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.install import hook_files, neighbours, repository, wiring

State = Literal["working", "no chat yet", "needs approval", "not wired"]


class HostState(Record):
    name: str
    state: State
    last_seen: str  # By a hook. A stored chat proves nothing, as it may have been imported.


def last_heard() -> dict[str, str]:
    seen: dict[str, str] = {}
    for chat in live_chats.every().values():
        began = clock.iso(chat.began) if chat.began else ""
        seen[chat.host] = max(seen.get(chat.host, ""), chat.at, began)
    return seen


def every(project: Project) -> list[HostState]:
    """Return those that are on this machine, or have been heard from."""
    seen = last_heard()
    present = {host.name for host in wiring.present_hosts()}
    found = []
    for host in map(hosts.load, sorted(hosts.NAMES)):
        last_seen = seen.get(host.name, "")
        state = _state(host, last_seen, project)
        if state != "not wired" or last_seen or host.name in present:
            found.append(HostState(name=host.name, state=state, last_seen=last_seen))
    return found


def _state(host: Host, last_seen: str, project: Project) -> State:
    if host.name not in hosts.WIRED_NAMES:  # It runs another host's hooks.
        return "working" if last_seen else "not wired"
    places = [host.wiring.hooks_path(), os.path.join(project.root, repository.hooks_name(host))]
    wired = list(filter(hook_files.our_commands, places))
    if not (wired or neighbours.copies_run_by(host)):
        return "not wired"
    changed = clock.iso(files.modified(wired[0])) if wired else ""
    if host.hook_approval and last_seen <= changed:
        return "needs approval"
    return "working" if last_seen else "no chat yet"
