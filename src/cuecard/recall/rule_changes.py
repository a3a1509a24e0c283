"""The offer of rules that were added, reworded or dropped elsewhere while a chat was open."""

from __future__ import annotations

from cuecard.base.digest import sha
from cuecard.base.text import block, count, line_bytes, unique
from cuecard.chats import live_chats
from cuecard.model.chats import LiveChat
from cuecard.model.notes import Note
from cuecard.notes.index import opening_table
from cuecard.recall import rule_lines
from cuecard.recall.given import given_line, tally
from cuecard.recall.offers import Occasion, Offer

MOST_RULES = 200  # More cannot fit, and would only cost time.
_BYTES = 1000
_MOST_NAMED = 20
_HEADER = "The user's rules have changed. One with an id that you already have replaces it."


def digests(rules: list[Note]) -> dict[str, str]:
    return {rule.id: sha(rule.text, 6) for rule in rules[:MOST_RULES]}


def credit(tag: str, ids: list[str]) -> None:
    """Note that a tool call changed these. It names no chat, but only one in mid-turn can call."""
    chats = live_chats.every().values()
    callers = [chat for chat in chats if chat.project == tag and chat.open and not chat.agent]
    if len(callers) != 1:
        return
    with live_chats.lock(callers[0].host, callers[0].session):
        chat = live_chats.read(callers[0].host, callers[0].session)
        if chat.session:
            live_chats.save(chat.replace(rules_made=chat.rules_made + ids))


def look_up(chat: LiveChat) -> None:
    """Compare the rules with those that the chat knows. The news waits until a route carries it."""
    rules = opening_table.rules(chat.scopes)
    now = digests(rules)
    known = chat.rules_known
    added = [name for name in now if name not in known and name not in chat.shown]
    reworded = [name for name in now if known.get(name, now[name]) != now[name]]
    dropped = sorted(known.keys() - {rule.id for rule in rules})
    said_in = {rule.id: rule.session for rule in rules}
    own = [name for name in added if said_in.get(name) == chat.session] + chat.rules_made
    # One that waits for its step has not been given yet.
    untold = {*own, *chat.rules_owed}
    news = [name for name in [*dropped, *reworded, *added] if name not in untold]
    chat.rule_news = unique([*chat.rule_news, *news])
    chat.rules_of_others += [name for name in added if said_in.get(name) and name not in own]
    chat.rules_owed = [name for name in chat.rules_owed if name not in dropped]
    chat.shown = [name for name in chat.shown if name not in dropped]
    chat.rules_known = now
    chat.rules_made = []


def _text(dropped: list[str], rules: list[Note], more: int) -> str:
    """A dropped rule is named by its id alone, as its words may have been forgotten."""
    lines = [_HEADER]
    if dropped:
        lines.append(f"No longer rules, so stop following them: {', '.join(dropped)}.")
    lines += rule_lines.lines(rules)
    if more:
        lines.append(f"There was no room for {count(more, 'more change')}.")
    return block("cuecard-memory", lines)


def offer(occasion: Occasion, room: int) -> Offer | None:
    chat = occasion.chat
    rules = {rule.id: rule for rule in opening_table.rules(chat.scopes)}
    dropped = [name for name in chat.rule_news if name not in rules][:_MOST_NAMED]
    changed = [rules[name] for name in chat.rule_news if name in rules]
    told: list[Note] = []
    for rule in changed:
        if line_bytes(_text(dropped, [*told, rule], len(chat.rule_news))) <= _BYTES:
            told.append(rule)
    ids = [rule.id for rule in told]
    left_out = [rule.id for rule in changed if rule.id not in ids]
    chat.hits = [hit for hit in chat.hits if hit.id not in ids]

    def mark_given() -> None:
        chat.shown = [name for name in unique(chat.shown + ids) if name not in left_out]
        chat.rules_owed = unique(chat.rules_owed + left_out)
        chat.rule_news = [name for name in chat.rule_news if name not in [*rules, *dropped]]
        tally.add(chat, "rules", ids)

    gives = given_line.counted(len(dropped) + len(told), "change", "{} to your rules")
    return Offer(text=_text(dropped, told, len(left_out)), gives=gives, mark_given=mark_given)
