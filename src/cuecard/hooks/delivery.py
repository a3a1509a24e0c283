"""Which offers are made to the agent at each moment, and in what order."""

from __future__ import annotations

from cuecard.base import clock, files
from cuecard.base.errors import CuecardError
from cuecard.base.text import TEAM_BLOCK, without_blocks
from cuecard.notes.index import tables
from cuecard.recall import offers
from cuecard.recall.given import given_log
from cuecard.store import log, notices
from cuecard.team import place
from cuecard.userdata import migrations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hooks.visits import Visit
    from cuecard.model.events import Reply
    from cuecard.recall.offers import Maker


def deliver(visit: Visit) -> Reply:
    with log.Spared("hook"):
        _refresh_notes(visit)
    makers = []
    for prepare in (_TO_SUBAGENT if visit.event.agent else _TO_AGENT).get(visit.event.moment, ()):
        with log.Spared("hook"):
            if maker := prepare(visit):
                makers.append(maker)
    reply = offers.spend(visit, makers)
    if reply.context or (visit.event.moment == "prompt" and visit.route != "no"):
        with log.Spared("hook"):
            given_log.add(visit.chat, without_blocks(reply.context, (TEAM_BLOCK,)))
    return reply


def _refresh_notes(visit: Visit) -> None:
    if visit.chat.start_owed:
        migrations.run_due()
    elif visit.event.moment == "tool":
        return  # What a tool brings up is in files of its own.
    try:
        tables.refresh()
    except CuecardError as error:
        from cuecard.search import db

        if not isinstance(error, db.IndexFault):
            notices.post(str(error), str(error), every=clock.DAY)
        raise


def _is_beginning(visit: Visit) -> bool:
    """Some chats have no start event, and begin with their first prompt."""
    if visit.event.moment == "prompt":
        return bool(visit.chat.start_owed) and not visit.chat.had_start
    return visit.event.moment == "start"


# Each of these does its look-up, and returns its maker if it may have something to say.
# Only then is its code loaded.


def _opening(visit: Visit) -> Maker | None:
    is_too_late = visit.event.agent and visit.event.moment == "tool"
    if not visit.chat.start_owed or (is_too_late and not visit.host.briefs_subagents_late):
        return None
    from cuecard.recall import opening

    return opening.offer


def _team(visit: Visit) -> Maker | None:
    root = visit.project.root
    stamp = files.stamp(place.path(root)) if root else ""
    if stamp == visit.chat.team_stamp and not (stamp and visit.chat.start_owed):
        return None
    from cuecard.team import telling

    return telling.offer


def _at_action(visit: Visit) -> Maker:
    from cuecard.recall import at_action

    return at_action.offer


def _at_step(visit: Visit) -> Maker | None:
    if not (visit.chat.rules_owed or visit.chat.start_owed):
        return None
    from cuecard.recall import at_step

    return at_step.offer


def _rule_changes(visit: Visit) -> Maker | None:
    chat = visit.chat
    if chat.start_owed:
        return None
    stamp = files.stamp(tables.path("opening")) if visit.event.moment == "prompt" else ""
    has_changed = stamp not in ("", chat.rules_stamp)
    if not (has_changed or chat.rule_news):
        return None
    from cuecard.recall import rule_changes

    if has_changed:
        rule_changes.look_up(chat)
        chat.rules_stamp = stamp
    return rule_changes.offer if chat.rule_news else None


def _profile(visit: Visit) -> Maker | None:
    if not visit.link:
        visit.chat.profile_owed = False
        return None
    from cuecard.remote.shared_offers import Shared

    shared = Shared(visit.link)
    if _is_beginning(visit):
        shared.request_profile(visit)
    return shared.offer_profile


def _memories(visit: Visit) -> Maker | None:
    if not (visit.event.moment == "prompt" or visit.chat.hits):
        return None
    from cuecard.recall import memories

    if visit.event.moment == "prompt":
        memories.look_up(visit)
    return memories.offer


def _shared_results(visit: Visit) -> Maker | None:
    if not visit.link:
        visit.chat.lookup = ""
        return None
    from cuecard.remote.shared_offers import Shared

    shared = Shared(visit.link)
    if visit.event.moment == "prompt":
        shared.request_search(visit)
    return shared.offer_results


def _hint(visit: Visit) -> Maker:
    from cuecard.recall.hints import hint

    if visit.event.moment == "prompt":
        hint.look_up(visit)
    return hint.offer


def _notices(visit: Visit) -> Maker | None:
    if _is_beginning(visit):
        from cuecard.hooks import alerts

        with log.Spared("hook"):
            alerts.post_due(visit)
    chat = visit.chat
    # A new rule is announced in the chat where it was said, or else in the next that starts.
    waiting = notices.waiting(chat.scopes)
    has_notices = any(one.text or one.rule not in chat.rules_of_others for one in waiting)
    # Noted, so that the next tool event knows without looking.
    chat.notices_owed = has_notices or bool(chat.rule_news)
    if not has_notices:
        return None
    from cuecard.recall import announcements

    return announcements.offer


# What a moment could not carry is offered again at a later one.
_TO_AGENT = {
    "start": (_opening, _team, _profile, _memories, _notices),
    "prompt": (
        _opening, _team, _rule_changes, _profile, _memories, _at_step, _shared_results, _hint,
        _notices,
    ),
    "tool": (
        _opening, _team, _at_action, _rule_changes, _at_step, _profile, _memories, _shared_results,
        _hint, _notices,
    ),
}  # fmt: skip
_TO_SUBAGENT = {"subagent": (_opening, _team), "tool": (_opening, _team, _at_action, _at_step)}
