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
_WAITS = (
    "A rule that you seem to want waits for your yes, as it is hard to take back: `cuecard review`."
)
_BYTES = 1200
_RULE_CHARS = 160


def offer(occasion: Occasion, room: int) -> Offer:
    scopes = occasion.chat.scopes
    rules = {rule.id: rule for rule in opening_table.rules(scopes)}
    waiting = notices.waiting(scopes)
    new = [notice for notice in waiting if notice.rule and not notice.text]
    keys: dict[str, list[str]] = {}
    for notice in waiting:
        line = _of_new_rules(new, rules) if notice in new else _line(notice, rules)
        keys.setdefault(_runnable(line), []).append(notice.key)
    told = fit(unique(keys), min(_BYTES, room - line_bytes(block("cuecard-notice", [_HEADER]))))

    def mark_given() -> None:
        occasion.chat.notices_owed = False
        for line in [*told, ""]:  # An empty line is of something that has since gone.
            for key in keys.get(line, []):
                notices.mark_told(key)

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
    own = clip(inert(rules[notice.rule].text), _RULE_CHARS)
    return f'Something said in a chat disagrees with your rule "{own}" {notice.text}'


def _of_new_rules(new: list[Notice], rules: dict[str, Note]) -> str:
    """However many there are, they make one short line."""
    live = [notice for notice in new if notice.rule in rules]
    if not live:
        return ""
    words = clip(inert(rules[live[0].rule].text), _RULE_CHARS)
    if len(live) > 1:
        return f'{len(live)} new standing rules, such as "{words}" To see them: `cuecard review`.'
    guarded = f" It has guards: {inert(live[0].guards)}." if live[0].guards else ""
    return f'New standing rule: "{words}"{guarded} To undo: `cuecard forget {live[0].rule}`.'


def withdraw_rules(scopes: list[str]) -> None:
    """The user has just been shown them."""
    for notice in notices.waiting(scopes):
        if notice.key.startswith("rule "):
            notices.mark_told(notice.key)


def post_rule(rule: Note) -> None:
    key = f"rule {rule.id} {rule.date}"
    if rule.is_rule:
        guards = clip(", ".join(rule.guards + rule.guard_paths), _RULE_CHARS)
        notices.post(key, "", scope=rule.scope, rule=rule.id, guards=guards)
    elif not rule.against:
        notices.post(f"{key} waits", _WAITS, scope=rule.scope)
    for other in rule.against:
        advice = "Yours stands. `cuecard review` shows the two side by side."
        notices.post(f"{key} {other}", advice, scope=rule.scope, rule=other)
