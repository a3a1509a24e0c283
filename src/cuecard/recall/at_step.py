"""The offer of rules that the opening had no room for, once their step comes.

A rule's cues are the signs of its step, in the user's language. Code only matches them.
"""

from __future__ import annotations

from cuecard.base import paths, shell
from cuecard.base.text import block
from cuecard.model.chats import LiveChat
from cuecard.model.events import Event
from cuecard.model.notes import Note
from cuecard.notes.index import opening_table
from cuecard.recall import rule_lines
from cuecard.recall.given import given_line, tally
from cuecard.recall.offers import Occasion, Offer
from cuecard.search import terms

_BYTES = 900
_PROMPT_CHARS = 2000
_COMMAND_WORDS = 3  # A command's kind is in its first words. The rest may be any text.


def _outline(text: str) -> str:
    return f" {' '.join(map(terms.uninflected, terms.words(text)))} "


def due(event: Event, chat: LiveChat) -> list[Note]:
    # After a failure, the agent is told only of the failure.
    run = event.run if event.run and not event.run.has_failed else None
    said = [event.text[:_PROMPT_CHARS]] if event.moment == "prompt" else []
    edited = []
    if run and run.kind == "shell":
        commands = shell.commands(run.command)
        said = [" ".join(command.words[:_COMMAND_WORDS]) for command in commands]
    elif run and run.kind == "edit":
        edited = [paths.inside(chat.root, chat.workspace, path) for path in run.paths]
    outlines = list(map(_outline, said))

    def is_sign(cue: str) -> bool:
        pattern = cue if "*" in cue else f"*{cue}*"
        if any(char in cue for char in "*/.") and any(paths.matches(pattern, p) for p in edited):
            return True
        wanted = _outline(cue)
        return "*" not in cue and bool(wanted.strip()) and any(wanted in text for text in outlines)

    had = {*chat.shown, *(hit.id for hit in chat.hits)}
    owed = set(chat.rules_owed) - had
    rules = opening_table.rules(chat.scopes) if owed and (said or edited) else []
    return [rule for rule in rules if rule.id in owed and any(map(is_sign, rule.cues))]


def offer(occasion: Occasion, room: int) -> Offer | None:
    chat = occasion.chat
    rules = rule_lines.fitting(due(occasion.event, chat), _BYTES)
    if not rules:
        return None
    ids = [rule.id for rule in rules]

    def mark_given() -> None:
        chat.shown += ids
        chat.rules_owed = [name for name in chat.rules_owed if name not in ids]
        tally.add(chat, "rules", ids)

    text = block("cuecard-memory", rule_lines.lines(rules))
    gives = given_line.counted(len(ids), "rule", "{} for this step")
    return Offer(text=text, gives=gives, mark_given=mark_given)
