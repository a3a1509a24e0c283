"""Finding standing instructions in what the user said, with a tiny linear model."""

from __future__ import annotations

import functools
import json
import re

from cuecard.base import files
from cuecard.base.redact import MARK
from cuecard.learn import own_words, signals
from cuecard.model import GLOBAL, NOWHERE, Change
from cuecard.notes import history, notebook
from cuecard.recall import announcements
from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.projects import Project
    from cuecard.model import Turn
    from cuecard.notes.drafts import Draft

# Log-odds. It is set high, as a wrong rule is repeated in every chat.
BAR = 1.0
_LONGEST_RULE, _MOST_RULES = 400, 6
_POINTS_BACK = re.compile(
    r"(?i)\W*(?:and )?(?:that|this|same|it) (?:goes|applies|holds)\b"
    r"|.{0,20}\b(?:them|that way|like that|do that)\b"
)
_EVERYWHERE = re.compile(
    r"(?i)\b(?:all|every|any)(?: of)?(?: my| our)? (?:projects?|repos?|repositor\w+)\b"
    r"|\bglobally\b[,.:]"
)
_ITEM = re.compile(r"(?:[-*•]|\d+[.)]) +")
_FILLER = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|oh|and|also|so|btw|by the way|fyi|no|hey|remember(?: that)?)[,:!]+ +"
    r"|(?:also|btw|by the way|fyi|remember that) )+"
)
_NO_CONTENT = terms.stems(
    "remember rule convention future reference forward going time mind keep note good"
)


@functools.cache
def _weights() -> dict[str, float]:
    return dict(json.loads(files.packaged("learn", "weights.json")))


def _is_rule(sentence: str) -> bool:
    if len(sentence) > _LONGEST_RULE or signals.is_ruled_out(sentence):
        return False
    return sum(_weights().get(name, 0.0) for name in signals.features(sentence)) >= BAR


def _says_something(text: str) -> bool:
    return bool(terms.stems(text) - _NO_CONTENT)


def _in_line(line: str) -> list[str]:
    found = []
    sentences = own_words.sentences(line)
    for at, sentence in enumerate(sentences):
        if not _is_rule(sentence):
            continue
        if at and _POINTS_BACK.match(sentence):
            sentence = f"{sentences[at - 1]} {sentence}"
        elif not _says_something(sentence):
            sentence = " ".join(
                sentences[max(0, at - 1) : at + 2]
                if at + 1 == len(sentences)
                else sentences[at : at + 2]
            )
        found.append(sentence)
    return [rule for rule in found if not any(rule != other and rule in other for other in found)]


def find(message: str) -> list[str]:
    """Return the standing instructions in a message, in its own words."""
    found: list[str] = []
    opens_list = False
    for line in [] if message.startswith(("/", "!")) else own_words.lines(message):
        if item := _ITEM.match(line):
            line = line[item.end() :]
        if line.endswith(":"):
            opens_list = _is_rule(line)
        elif opens_list and (item or not found):
            found.append(line)
        else:
            found += _in_line(line)
            opens_list = False
    rules = (_FILLER.sub("", rule).strip() for rule in found)
    kept = [
        r for r in rules if _says_something(r) and MARK not in r and len(r) <= 2 * _LONGEST_RULE
    ]
    # A message made of rules is a pasted document.
    return kept if len(kept) <= _MOST_RULES or opens_list else []


def is_for_every_project(text: str) -> bool:
    return bool(_EVERYWHERE.search(text))


def learn(project: Project, session: str, turns: list[Turn]) -> None:
    """Make standing rules of the instructions in new turns. Doing so twice adds nothing."""
    rules = []
    for turn in turns:
        for text in find(turn.user):
            scope = GLOBAL if is_for_every_project(text) else project.tag
            if scope != NOWHERE:
                rule = notebook.new(text, scope, "chat", standing="rule")
                rules.append(rule.replace(turns=[turn.id], session=session, date=turn.at))

    def edit(draft: Draft) -> None:
        removed = {r.note.id: r.note for r in history.gone(history.read(), draft.notes)}
        for rule in rules:
            was_removed = rule.id in removed and rule.turns[0] in removed[rule.id].turns
            if not was_removed and not draft.same_as(rule, project.scopes):
                draft.add(rule, Change(op="add", quote=rule.text))
                announcements.post_rule(rule)

    if rules:
        notebook.change("standing instruction", edit)
