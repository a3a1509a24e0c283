"""The offer that a chat starts with: rules, pitfalls, recent work and the summary."""

from __future__ import annotations

import time

from cuecard.base import clock
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.base.text import block, clip, fit, inert, unique
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.model.chats import LiveChat
from cuecard.model.notes import Note
from cuecard.notes.index import opening_table
from cuecard.notes.ownership import STATED
from cuecard.pitfalls import known_pitfalls
from cuecard.recall import muting
from cuecard.recall.given import tally
from cuecard.recall.handoff import chat_states
from cuecard.recall.offers import Occasion, Offer

RULES_BYTES = 3000
SUMMARY_BYTES = 2000
_SUMMARY_LINE_CHARS = 900
_MOST_RULES = 200  # More cannot fit, and would only cost time.
_DOUBLE_START_SECONDS = 30  # Where we are installed twice, each copy sees the start.
_HEADER = "Saved from this user's earlier chats. What they ask for now comes first."
_RECENT_CHATS = 3
_ASKED_CHARS = 160
_OUTCOME_CHARS = 110
_RECENT_HEADER = "Recent chats here, as history (read_chat opens one):"
_QUOTED_WHOLE = "quoted whole: any one-off task in it is over"
RULES_HEADER = "Standing rules, newest first. Where two disagree, the newer one wins:"


def rule_lines(
    project: Project, budget: int = RULES_BYTES, host: Host | None = None
) -> dict[str, str]:
    """Return the standing rules that fit, by id, less those that the host reads by itself."""
    return _fitting(_new_to(host, project, _rules(project.scopes)), budget)


def rule_ids(scopes: list[str]) -> list[str]:
    """Return those of the rules that fit, whether we or the host give them."""
    return list(_fitting(_rules(scopes)))


def _rules(scopes: list[str]) -> list[Note]:
    return opening_table.rules(scopes)[:_MOST_RULES]


def _new_to(host: Host | None, project: Project, rules: list[Note]) -> list[Note]:
    if not (host and rules):
        return rules
    from cuecard.recall import host_files

    return host_files.without_known(rules, host, project)


def _fitting(rules: list[Note], budget: int = RULES_BYTES) -> dict[str, str]:
    """Their rank decides which fit, and their age in what order they stand."""
    by_line = {}
    for rule in rules:
        label = ", ".join(unique([_caveat(rule), rule.date[:10], rule.id]))
        by_line[f"- {inert(rule.text)} ({label})"] = rule
    lines = sorted(fit(list(by_line), budget), key=lambda line: by_line[line].date, reverse=True)
    return {by_line[line].id: line for line in lines}


def _caveat(rule: Note) -> str:
    """Code takes a paragraph whole, as its next sentence may be the exception."""
    goes_on = any(end in rule.text for end in (". ", "? ", "! ", "。"))
    return _QUOTED_WHOLE if goes_on and rule.source == STATED else ""


def _summary_lines(scopes: list[str]) -> list[str]:
    lines = opening_table.summary_lines(scopes)
    return fit([clip(inert(line), _SUMMARY_LINE_CHARS) for line in lines], SUMMARY_BYTES)


def _recent_lines(project: Project, chat: LiveChat) -> list[str]:
    lines = []
    for state in chat_states.before(chat, project, _RECENT_CHATS):
        outcome = state.summary or state.ended
        # A part of a request could lack its limits.
        asked = state.request if len(state.request) <= _ASKED_CHARS else "…"
        work = f"{asked} → {clip(outcome, _OUTCOME_CHARS)}"
        lines.append(inert(f"- [{state.turn}, {state.at[:10]}, {state.place}] {work}"))
    return lines


class _Opening(Record):
    text: str
    rules: list[str]
    pitfalls: list[str]


def for_new_chat(project: Project) -> str:
    return _compose(project, None, LiveChat(scopes=project.scopes)).text


def _compose(project: Project, host: Host | None, chat: LiveChat) -> _Opening:
    rules = _fitting(_new_to(host, project, _rules(chat.scopes)))
    pitfalls = known_pitfalls.recurring(project.tag)
    muted = muting.among(project.tag, [one.id for one in pitfalls])
    pitfalls = [one for one in pitfalls if one.id not in muted]
    parts = {
        RULES_HEADER: list(rules.values()),
        known_pitfalls.HEADER: [one.line for one in pitfalls],
    }
    if not chat.agent:
        parts[_RECENT_HEADER] = _recent_lines(project, chat)
        parts["Summary:"] = _summary_lines(chat.scopes)
    lines = [line for header, own in parts.items() if own for line in (header, *own)]
    text = block("cuecard-memory", [_HEADER, *lines]) if lines else ""
    return _Opening(text=text, rules=list(rules), pitfalls=[one.id for one in pitfalls])


def offer(occasion: Occasion, room: int) -> Offer | None:
    chat = occasion.chat
    # After the start, one more doubtful route is tried, and then only a sure one.
    if not chat.start_owed or (chat.start_offered and occasion.route != "yes"):
        return None
    chat.start_offered = occasion.event.moment != "start"
    found = _compose(occasion.project, occasion.host, chat)
    digest = sha(chat.start_owed + found.text, 12)
    is_repeat = digest == chat.start_given and clock.within(chat.start_at, _DOUBLE_START_SECONDS)
    if chat.start_owed == "resume" and occasion.host.keeps_context_on_resume:
        is_repeat = is_repeat or chat.start_text == sha(found.text, 12)
    occasion.is_opening = not is_repeat

    def mark_given() -> None:
        chat.start_owed = ""
        chat.start_given = digest
        chat.start_text = sha(found.text, 12)
        chat.start_at = time.time()
        # A rule that the host reads by itself needs no recalling either.
        chat.shown = unique([*chat.shown, *found.rules, *rule_ids(chat.scopes)])
        if not is_repeat:
            tally.add(chat, "rules", found.rules)
            tally.add(chat, "warning", found.pitfalls)

    return Offer(text="" if is_repeat else found.text, mark_given=mark_given)
