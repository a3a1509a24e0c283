"""Taking apart a text that an agent was given, to show it item by item."""

from __future__ import annotations

import math
import re

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import OUR_BLOCKS, TEAM_BLOCK
from cuecard.config.projects import Project
from cuecard.pitfalls import known_pitfalls
from cuecard.recall import muting, opening, rule_lines
from cuecard.recall.handoff import recent_work

_CHARS_PER_TOKEN = 4  # The usual estimate; no host tells us the real count.
# What kind of item follows each of these lines.
_KINDS = {
    **{f"<{tag}>": "other" for tag in OUR_BLOCKS},
    "<cuecard-recall>": "recalled",
    "<cuecard-hint>": "notice",
    "<cuecard-notice>": "notice",
    "<supermemory-context>": "supermemory",
    "<supermemory-recall>": "supermemory",
    "<supermemory-status>": "notice",
    f"<{TEAM_BLOCK}>": "team",
    rule_lines.OWN_HEADER: "rule",
    rule_lines.LEARNED_HEADER: "learned",
    known_pitfalls.HEADER: "pitfall",
    recent_work.HEADER: "work",
    opening.SUMMARY_HEADER: "summary",
}
_CLOSERS = {f"</{tag}>" for tag in OUR_BLOCKS}
# A rule ends with the label that names it, and most others start with it.
_RULE = re.compile(r"(?P<text>.*) \((?P<label>[^()]*)\)")
_LABELLED = re.compile(r"\[(?P<label>[^\]]*)\] (?P<text>.*)")
_FORMS = {
    **dict.fromkeys(("rule", "learned"), _RULE),
    **dict.fromkeys(("recalled", "pitfall", "work", "team"), _LABELLED),
}
_ID = re.compile(r"\b(?:[npt]|team-)[0-9a-f]{8,11}\b")
_MUTABLE = ("recalled", "pitfall", "team")


class Item(Record):
    kind: str
    text: str
    id: str = ""
    about: str = ""  # What else its label says, such as "3 chats".


def items(text: str) -> list[Item]:
    found = []
    kind = "other"
    for line in text.split("\n"):
        if line in _KINDS:
            kind = _KINDS[line]
        elif line.startswith("- ") or (kind == "notice" and line not in _CLOSERS):
            found.append(_item(kind, line.removeprefix("- ")))
    return found


def _item(kind: str, line: str) -> Item:
    """Only a label of ours names an item: Supermemory's text and the summary may hold anything."""
    parts = _FORMS[kind].fullmatch(line) if kind in _FORMS else None
    if parts and (name := _ID.search(parts["label"])):
        about = [fact for fact in parts["label"].split(", ") if not _ID.search(fact)]
        return Item(kind=kind, text=parts["text"], id=name[0], about=" · ".join(about))
    return Item(kind=kind, text=line.removeprefix("◪ "))


def tokens(text: str) -> int:
    return math.ceil(len(text) / _CHARS_PER_TOKEN)


def shown(text: str, project: Project) -> Json:
    found = items(text)
    muted = muting.among(project.tag, [item.id for item in found if item.id])
    rows = []
    for item in found:
        # The same turn may stand under recent work too, where muting does not reach.
        can_mute = bool(item.id) and item.kind in _MUTABLE
        is_muted = can_mute and item.id in muted
        rows.append({**item.to_json(), "can_mute": can_mute, "is_muted": is_muted})
    return {"text": text, "items": rows, "tokens": tokens(text)}
