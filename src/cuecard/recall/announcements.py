"""The offer of what the user is told through the agent: new rules, and what went wrong."""

from __future__ import annotations

import os

from cuecard.base import process
from cuecard.base.text import block, clip, fit, inert, line_bytes, unique
from cuecard.model.events import Reply
from cuecard.model.notes import Note
from cuecard.notes.index import opening_table
from cuecard.recall.offers import Occasion, Offer
from cuecard.store import notices
from cuecard.store.notices import Notice

_HEADER = "Pass this on to the user, briefly, from Cuecard (their memory plugin):"
_BYTES = 1200
_RULE_CHARS = 160


def offer(occasion: Occasion, room: int) -> Offer:
    scopes = occasion.chat.scopes
    rules = {rule.id: rule for rule in opening_table.rules(scopes)}
    keys = {_runnable(_line(notice, rules)): notice.key for notice in notices.waiting(scopes)}
    told = fit(unique(keys), min(_BYTES, room - line_bytes(block("cuecard-notice", [_HEADER]))))

    def mark_given() -> None:
        occasion.chat.notices_owed = False
        for line in told:
            notices.mark_told(keys[line])

    text = block("cuecard-notice", [_HEADER, *told]) if told else ""
    return Offer(text=text, notice="\n".join(told), mark_given=mark_given)


def at_once(problem: str) -> Reply:
    return Reply(context=block("cuecard-notice", [_HEADER, inert(problem)]), notice=problem)


def _runnable(line: str) -> str:
    """A plugin's install puts no `cuecard` on PATH, so its commands name the zipapp."""
    bundle = process.running_bundle()
    if "`cuecard " not in line or not bundle or process.find_program("cuecard"):
        return line
    from cuecard.base import shell

    python = "python" if os.name == "nt" else "python3"
    return line.replace("`cuecard ", f"`{python} {shell.quote(bundle)} ")


def _line(notice: Notice, rules: dict[str, Note]) -> str:
    if not notice.rule:
        return inert(notice.text)
    if notice.rule not in rules:
        return ""  # It was forgotten before it could be announced.
    if notice.text:
        own = clip(inert(rules[notice.rule].text), _RULE_CHARS)
        return f'Something said in a chat disagrees with your rule "{own}" {notice.text}'
    words = clip(inert(rules[notice.rule].text), _RULE_CHARS)
    guarded = f" It has guards: {inert(notice.guards)}." if notice.guards else ""
    return f'New standing rule: "{words}"{guarded} To undo: `cuecard forget {notice.rule}`.'


def post_rule(rule: Note) -> None:
    key = f"rule {rule.id} {rule.date}"
    if rule.is_rule:
        guards = clip(", ".join(rule.guards + rule.guard_paths), _RULE_CHARS)
        notices.post(key, "", scope=rule.scope, rule=rule.id, guards=guards)
    for other in rule.against:
        advice = "Yours stands. `cuecard review` shows the two side by side."
        notices.post(f"{key} {other}", advice, scope=rule.scope, rule=other)
