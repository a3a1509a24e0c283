"""Which offers are made to the agent, and in what order."""

from __future__ import annotations

from cuecard.base import clock
from cuecard.base.errors import CuecardError
from cuecard.notes.index import tables
from cuecard.recall import announcements, offers
from cuecard.recall.given import given_log
from cuecard.store import log, notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.hooks.visits import Visit
    from cuecard.model.events import Reply
    from cuecard.recall.offers import Maker


def deliver(visit: Visit) -> Reply:
    reply = _to_subagent(visit) if visit.event.agent else _to_agent(visit)
    if reply.context or (visit.event.moment == "prompt" and visit.route != "no"):
        with log.Spared("hook"):
            given_log.add(visit.chat, reply.context)
    return reply


def _to_subagent(visit: Visit) -> Reply:
    makers: list[Maker] = []
    if visit.event.moment == "subagent" or visit.host.briefs_subagents_late:
        from cuecard.recall import opening

        with log.Spared("hook"):
            _refresh_notes(visit)
        makers.append(opening.offer)
    if visit.event.moment == "tool":
        from cuecard.recall import at_action

        makers.append(at_action.offer)
    return offers.spend(visit, makers)


def _to_agent(visit: Visit) -> Reply:
    chat = visit.chat
    moment = visit.event.moment
    # Some chats have no start event, and begin with their first prompt.
    is_beginning = moment == "start" or (
        moment == "prompt" and bool(chat.start_owed) and not chat.had_start
    )
    look_ups: list[Callable[[Visit], None]] = [_refresh_notes]
    makers: list[Maker] = []
    if chat.start_owed:
        from cuecard.recall import opening

        makers.append(opening.offer)
    if moment == "tool":
        from cuecard.recall import at_action

        makers.append(at_action.offer)
    if is_beginning:
        from cuecard.hooks import alerts

        look_ups.append(alerts.post_due)
    recalled: list[Maker] = []
    hinted: list[Maker] = []
    if moment == "prompt" or chat.hits or chat.hint:
        from cuecard.recall import memories
        from cuecard.recall.hints import hint

        recalled.append(memories.offer)
        hinted.append(hint.offer)
        if moment == "prompt":
            look_ups += [memories.look_up, hint.look_up]
    if visit.link:
        from cuecard.remote.shared_offers import Shared

        shared = Shared(visit.link)
        if is_beginning:
            look_ups.append(shared.request_profile)
        if moment == "prompt":
            look_ups.append(shared.request_search)
        makers += [shared.offer_profile, *recalled, shared.offer_results]
    else:
        chat.profile_owed = False
        chat.lookup = ""
        makers += recalled
    look_ups.append(_note_notices)
    makers += hinted

    for look_up in look_ups:
        with log.Spared("hook"):
            look_up(visit)
    if chat.notices_owed:
        makers.append(announcements.offer)
    return offers.spend(visit, makers)


def _note_notices(visit: Visit) -> None:
    """Note whether any wait, so that the next tool event knows without looking."""
    visit.chat.notices_owed = bool(notices.waiting(visit.chat.scopes))


def _refresh_notes(visit: Visit) -> None:
    if visit.event.moment == "tool" and not visit.chat.start_owed:
        return  # What a tool brings up is in files of its own.
    try:
        tables.refresh()
    except CuecardError as error:
        from cuecard.search import db

        if not isinstance(error, db.IndexFault):
            notices.post(str(error), str(error), every=clock.DAY)
        raise
