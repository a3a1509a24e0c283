"""Giving the agent what it is owed. Only a route known to reach the model settles a debt."""

from __future__ import annotations

import os
import time

from cuecard.core import clock, log, paths
from cuecard.core.digest import sha
from cuecard.core.jsontext import dicts, strings
from cuecard.core.limits import CONTEXT_BYTES
from cuecard.hooks import announcements, shared
from cuecard.memory import context, db, note_index, spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hooks.visit import Visit

_REMEMBERED_HITS = 500
_DOUBLE_START_SECONDS = 30


def deliver(visit: Visit) -> tuple[str, str]:
    state, moment = visit.state, visit.event.moment
    route = visit.host.carries(visit.event)
    is_sure = route == "yes"
    visit.attempt(lambda _: note_index.refresh_briefly())
    if moment == "start" or (moment == "prompt" and state["start_owed"] and not state["had_start"]):
        visit.attempt(announcements.post_due)
        visit.attempt(shared.request_profile)
    if moment == "prompt":
        state["hits"] = visit.attempt(_recall) or []
        visit.attempt(shared.request_search)
    if route == "no":
        state["notices_owed"] = announcements.are_waiting(visit)
        return "", ""
    parts = _opening(visit, is_sure=is_sure)
    room = CONTEXT_BYTES - _size(parts)
    hits = context.fitting(dicts(state["hits"]), room)
    parts.append(context.recalled(hits))
    if is_sure:
        state["shown"] = [*state["shown"][-_REMEMBERED_HITS:], *(hit["id"] for hit in hits)]
        state["hits"] = [
            hit for hit in dicts(state["hits"]) if hit not in hits and moment != "tool"
        ]
    if moment == "tool" or visit.settings["remoteWaitMs"]:
        parts.append(shared.results(visit, CONTEXT_BYTES - _size(parts), is_sure=is_sure))
    block, notice = announcements.take(visit, CONTEXT_BYTES - _size(parts), is_sure=is_sure)
    text = "\n".join(filter(None, [*parts, block]))
    if text or moment == "prompt":
        visit.attempt(lambda _: context.log_given(state, text))
    return text, notice


def _size(parts: list[str]) -> int:
    return sum(len(part.encode("utf-8", "replace")) + 1 for part in parts)


def _recall(visit: Visit) -> list[Json]:
    from cuecard.memory import recall

    state, tag = visit.state, visit.project.tag
    shown = strings(state["shown"])
    if state["start_owed"]:
        shown += context.rule_lines(visit.project)
    try:
        hits = recall.for_prompt(visit.event.text, visit.project, shown, state["session"])
    except db.IndexFault as error:
        log.fault("hook", error)
        note_index.refresh_briefly()
        hits = recall.for_prompt(visit.event.text, visit.project, shown, state["session"])
    if not os.path.exists(db.path(tag)) and os.path.isdir(paths.store("chats", tag)):
        spool.add_for(state, "start", prompt="")  # The worker rebuilds the index.
        visit.needs_worker = True
    return context.fitting(hits)


def _opening(visit: Visit, *, is_sure: bool) -> list[str]:
    """Return the blocks that a chat starts with, if they are owed and worth offering here."""
    state, moment = visit.state, visit.event.moment
    if not state["start_owed"]:
        return [shared.late_profile(visit)] if is_sure and state["profile_owed"] else []
    if state["start_offered"] and not is_sure:
        return []
    local, rules = visit.attempt(lambda _: context.at_start(visit.project)) or ("", [])
    parts = [local, visit.attempt(shared.profile) or ""]
    given = sha(state["start_owed"] + local + visit.tag, 12)
    if given == state["start_given"] and clock.within(state["start_at"], _DOUBLE_START_SECONDS):
        parts = []
    state["start_offered"] = moment != "start"
    if is_sure:
        state.update(start_owed="", start_given=given, start_at=time.time())
        state["shown"] = [*state["shown"], *(rule for rule in rules if rule not in state["shown"])]
    return parts
