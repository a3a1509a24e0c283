"""What memory did in a project, day by day. Only what was observed is counted."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator

from cuecard.base import clock, dating
from cuecard.base.record import Record
from cuecard.config.projects import Project
from cuecard.pitfalls import pitfall_keeping
from cuecard.pitfalls.mishaps import Mishaps
from cuecard.pitfalls.pitfall_keeping import Pitfall
from cuecard.recall.given import tally
from cuecard.recall.given.tally import Entry

DAYS = 14


class Did(Record):
    rules_given: int = 0
    recalled: int = 0  # Notes and turns, on a prompt or at a tool.
    pitfalls_told: int = 0  # After a failure.
    pitfalls_helped: int = 0  # And the agent's next command worked.
    pitfalls_avoided: int = 0  # A chat that was warned took the way round, and never met the error.
    guards_fired: int = 0


class Week(Record):
    """Today, and the six days before."""

    since: str  # A later day, if the tally goes no further back.
    chats: int  # That were given anything.
    rules: int  # Each counts once, however many chats got it.
    team_lines: int  # Likewise.
    recent_work: int  # The chats that were told where it stands.
    recalled: int
    pitfalls: int  # Named at the start of a chat. Each counts once.
    ways_round: int  # Given after a failure,
    ways_round_worked: int  # and the agent's next command worked.
    guards_fired: int


def observed(project: Project) -> Iterator[tuple[Entry, Did]]:
    oldest = clock.iso(time.time() - DAYS * clock.DAY)
    entries = [told for told in tally.read(project.tags) if told.at >= oldest]
    has_pitfalls = any(told.kind in ("pitfall", "warning") for told in entries)
    chats = pitfall_keeping.chats_of(project) if has_pitfalls else []
    known = {pitfall.id: pitfall for pitfall in pitfall_keeping.gather(project, chats)}
    by_session = {chat.session: chat for chat in chats}
    for told in entries:
        chat = by_session.get(told.session, Mishaps())
        named = [known[name] for name in told.ids if name in known]
        if told.kind == "rules":
            yield told, Did(rules_given=len(told.ids))
        elif told.kind == "guard":
            yield told, Did(guards_fired=1)
        elif told.kind == "warning":
            yield told, Did(pitfalls_avoided=sum(_is_avoided(one, chat) for one in named))
        elif told.kind == "pitfall":
            helped = sum(_has_helped(one, chat) for one in named)
            yield told, Did(pitfalls_told=1, pitfalls_helped=helped)
        elif told.kind in ("work", "team", "other"):
            yield told, Did()  # Only the week counts these.
        else:
            yield told, Did(recalled=len(told.ids))


def _is_avoided(pitfall: Pitfall, chat: Mishaps) -> bool:
    ways = {one.way.form for one in pitfall.mended if one.way}
    return chat.session not in pitfall.sessions and not ways.isdisjoint(chat.worked)


def _has_helped(pitfall: Pitfall, chat: Mishaps) -> bool:
    met = [mishap for mishap in chat.failed if not set(mishap.keys).isdisjoint(pitfall.keys)]
    return bool(met) and met[0].is_next_ok


def _sum(found: Iterable[Did]) -> Did:
    total = Counter[str]()
    for did in found:
        total.update(did.to_json())
    return Did.from_json(dict(total))


def by_day(project: Project) -> dict[str, Did]:
    """Return the counts of each local day, oldest first."""
    days: dict[str, list[Did]] = {day: [] for day in dating.last_days(DAYS)}
    for told, did in observed(project):
        days.get(dating.day(told.at), []).append(did)
    return {day: _sum(found) for day, found in days.items()}


def total(seen: list[tuple[Entry, Did]]) -> Did:
    return _sum(did for _, did in seen)


def _different(entries: list[Entry], kind: str) -> int:
    return len({name for told in entries if told.kind == kind for name in told.ids})


def week(seen: list[tuple[Entry, Did]]) -> Week:
    days = dating.last_days(dating.WEEK_DAYS)
    found = [(told, did) for told, did in seen if dating.day(told.at) in days]
    entries = [told for told, _ in found]
    did = _sum(did for _, did in found)
    return Week(
        since=max(days[0], dating.day(tally.kept_since())),
        chats=len({told.session for told in entries}),
        rules=_different(entries, "rules"),
        team_lines=_different(entries, "team"),
        recent_work=len({told.session for told in entries if told.kind == "work"}),
        recalled=did.recalled,
        pitfalls=_different(entries, "warning"),
        ways_round=did.pitfalls_told,
        ways_round_worked=did.pitfalls_helped,
        guards_fired=did.guards_fired,
    )
