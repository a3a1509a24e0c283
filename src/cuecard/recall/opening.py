"""The offer that a chat starts with: rules, pitfalls, recent work and the summary."""

from __future__ import annotations

import time

from cuecard.base import clock, files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.base.text import block, clip, fit, inert, line_bytes, unique
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.model.chats import LiveChat
from cuecard.model.notes import Note
from cuecard.notes.index import opening_table, tables
from cuecard.pitfalls import known_pitfalls
from cuecard.recall import muting, rule_changes, rule_lines
from cuecard.recall.given import given_line, tally
from cuecard.recall.handoff import recent_work
from cuecard.recall.offers import Occasion, Offer

USUAL_BYTES = 2800  # Only the user's own rules and summary take it past this.
OWN_RULES_BYTES = 3000
SUMMARY_BYTES = 2000
SUMMARY_HEADER = "Summary:"
_SUMMARY = "the summary"
_SUMMARY_LINE_CHARS = 900
_DOUBLE_START_SECONDS = 30  # Where we are installed twice, each copy sees the start.
_HEADER = "Saved from this user's earlier chats. What they ask for now comes first."


def rules_for(host: Host | None, project: Project, scopes: list[str]) -> list[Note]:
    """Return the rules by rank, less those that the host reads by itself."""
    rules = opening_table.rules(scopes)[: rule_changes.MOST_RULES]
    if not (host and rules):
        return rules
    from cuecard.recall import host_files

    return host_files.without_known(rules, host, project)


def _summary_lines(scopes: list[str]) -> list[str]:
    lines = opening_table.summary_lines(scopes)
    return fit([clip(inert(line), _SUMMARY_LINE_CHARS) for line in lines], SUMMARY_BYTES)


class Opening(Record):
    text: str
    digest: str  # Of all but the recent work, whose ages change by the hour.
    rules: list[str]
    left_out: list[str]  # The rules that found no room.
    pitfalls: list[str]
    work: list[str]  # The last turn of each piece of recent work.
    gives: list[str]  # As in an offer.


def for_new_chat(project: Project) -> Opening:
    return compose(project, None, LiveChat(scopes=project.scopes))


def compose(project: Project, host: Host | None, chat: LiveChat) -> Opening:
    pitfalls = known_pitfalls.recurring(project.tag)
    muted = muting.among(project.tag, [one.id for one in pitfalls])
    pitfalls = known_pitfalls.for_opening([one for one in pitfalls if one.id not in muted])
    parts = {known_pitfalls.HEADER: [one.line for one in pitfalls]}
    gives = given_line.counted(len(pitfalls), "pitfall")
    work = [] if chat.agent else recent_work.latest(project, chat)
    if not chat.agent:
        parts[recent_work.HEADER] = recent_work.lines(work)
        parts[SUMMARY_HEADER] = _summary_lines(chat.scopes)
        if parts[SUMMARY_HEADER]:
            gives.append(_SUMMARY)
        if parts[recent_work.HEADER]:
            gives.append(recent_work.name(work, project))
    rest = [line for header, own in parts.items() if own for line in (header, *own)]
    rules = rules_for(host, project, chat.scopes)
    given = _fitting(rules, rest)
    ids = [rule.id for rule in given]
    lasting = [line for line in rest if line not in parts.get(recent_work.HEADER, [])]
    return Opening(
        digest=sha(_text([*rule_lines.lines(given), *lasting]), 12),
        text=_text([*rule_lines.lines(given), *rest]),
        rules=ids,
        left_out=[rule.id for rule in rules if rule.id not in ids],
        pitfalls=[one.id for one in pitfalls],
        work=[piece[-1].turn for piece in work],
        gives=given_line.counted(len(ids), "rule") + gives,
    )


def _text(lines: list[str]) -> str:
    return block("cuecard-memory", [_HEADER, *lines]) if lines else ""


def _fitting(rules: list[Note], rest: list[str]) -> list[Note]:
    """Learned rules get the room that all else leaves."""
    own = [rule for rule in rules if not rule_lines.is_learned(rule)]
    own = rule_lines.fitting(own, OWN_RULES_BYTES)
    own_lines = rule_lines.lines(own)
    left = USUAL_BYTES - line_bytes(_text([*own_lines, rule_lines.LEARNED_HEADER, *rest]))
    least = opening_table.LEARNED_BYTES - sum(map(line_bytes, own_lines))
    return own + rule_lines.fitting(list(filter(rule_lines.is_learned, rules)), max(left, least))


def rule_ids(project: Project, left_out: list[str]) -> list[str]:
    """Return the rules that a chat has from its start, whether we or its host give them."""
    ranked = opening_table.rules(project.scopes)[: rule_changes.MOST_RULES]
    return [rule.id for rule in ranked if rule.id not in left_out]


def offer(occasion: Occasion, room: int) -> Offer | None:
    chat = occasion.chat
    # After the start, one more doubtful route is tried, and then only a sure one.
    if not chat.start_owed or (chat.start_offered and occasion.route != "yes"):
        return None
    chat.start_offered = occasion.event.moment != "start"
    stamp = files.stamp(tables.path("opening"))
    known = rule_changes.digests(opening_table.rules(chat.scopes))
    found = compose(occasion.project, occasion.host, chat)
    digest = sha(chat.start_owed + found.text, 12)
    is_repeat = digest == chat.start_given and clock.within(chat.start_at, _DOUBLE_START_SECONDS)
    is_resumed = chat.start_owed == "resume"
    has_context = is_resumed and occasion.host.keeps_context_on_resume
    is_repeat = is_repeat or (has_context and chat.start_text == found.digest)
    occasion.is_opening = not is_repeat

    def mark_given() -> None:
        chat.start_owed = ""
        chat.start_given = digest
        chat.start_text = found.digest
        chat.start_at = time.time()
        chat.shown = unique([*chat.shown, *rule_ids(occasion.project, found.left_out)])
        chat.rules_owed = found.left_out
        # A resumed chat has yet to hear which of its rules were dropped.
        chat.rules_known = {**chat.rules_known, **known} if is_resumed else known
        chat.rules_stamp = "" if is_resumed else stamp
        chat.rule_news = []
        if not is_repeat:
            tally.add(chat, "rules", found.rules)
            tally.add(chat, "warning", found.pitfalls)
            tally.add(chat, "work", found.work)
            tally.add(chat, "other", ["summary"] if _SUMMARY in found.gives else [])

    return Offer(text="" if is_repeat else found.text, gives=found.gives, mark_given=mark_given)
