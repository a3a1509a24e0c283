"""What agents are told in a project, what they were told, and what came of it."""

from __future__ import annotations

import math
import re

from cuecard.base.digest import sha
from cuecard.base.jsontext import Json
from cuecard.doctor import lately
from cuecard.notes.index import note_index
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall import muting, opening
from cuecard.recall.given import given_erasing
from cuecard.recall.given.given_log import Given
from cuecard.viewer import notes
from cuecard.viewer.requests import Request

_CHARS_PER_TOKEN = 4  # The usual estimate; no host tells us the real count.
_MOST_LISTED = 5
# An item starts with a label that names it. A rule ends with one.
_LABELLED = re.compile(r"- \[(?P<label>[^\]]*)\] (?P<text>.*)")
_RULE = re.compile(r"- (?P<text>.*) \((?P<label>[^()]*)\)")
_ID = re.compile(r"\b[npt][0-9a-f]{8,11}\b")


def _items(text: str) -> list[Json]:
    """Take a block apart again. Its headings are left out."""
    found: list[Json] = []
    block = ""
    for line in text.split("\n"):
        if line.startswith("<"):
            block = line.strip("<>")
        elif parts := _LABELLED.fullmatch(line) or _RULE.fullmatch(line):
            ids = _ID.findall(parts["label"])
            is_recalled = block == "cuecard-recall" or "".join(ids).startswith("p")
            item = {"text": parts["text"] if ids else line[2:], "ids": ids}
            found.append({**item, "can_mute": bool(ids) and is_recalled})
        elif line.startswith("- ") or block in ("cuecard-hint", "cuecard-notice"):
            found.append({"text": line.removeprefix("- "), "ids": [], "can_mute": False})
    return found


def _tokens(text: str) -> int:
    return math.ceil(len(text) / _CHARS_PER_TOKEN)


def overview(request: Request) -> Json:
    project = request.project
    note_index.refresh()
    pitfalls = [pitfall.shown() for pitfall in pitfall_keeping.catch_up(project)]
    text = opening.for_new_chat(project).text
    doubtful = [note for note in request.notes_here() if note.standing == "unconfirmed"]
    return {
        "opening": text,
        "items": _items(text),
        "tokens": _tokens(text),
        "review": {"total": len(doubtful), "items": list(map(notes.row, doubtful[:_MOST_LISTED]))},
        "pitfalls": [pitfall for pitfall in pitfalls if pitfall["chats"] > 1][:_MOST_LISTED],
        "days": [{"day": day, **did.to_json()} for day, did in lately.by_day(project).items()],
    }


def _id_of(entry: Given) -> str:
    return sha(f"{entry.session} {entry.at}", 12)


def _said(entry: Given) -> str:
    named = (f"{item['text']} {item['ids']}" for item in _items(entry.text) if item["ids"])
    return " ".join([entry.prompt, *named])


def prompts(request: Request) -> Json:
    tags = request.project.tags
    found = [entry for entry in reversed(given_erasing.visible()) if entry.project in tags]
    if wanted := request.text("id"):
        found = [entry for entry in found if _id_of(entry) == wanted]
    elif request.words:
        found = [entry for entry in found if request.is_found_in(_said(entry))]

    def row(entry: Given) -> Json:
        items = _items(entry.text)
        muted = muting.among(request.project.tag, [name for item in items for name in item["ids"]])
        items = [{**item, "is_muted": not muted.isdisjoint(item["ids"][:1])} for item in items]
        return {
            **entry.to_json(),
            "id": _id_of(entry),
            "items": items,
            "tokens": _tokens(entry.text),
        }

    return request.page(found, row)


def mute(request: Request) -> Json:
    muting.set_muted(request.project.tag, request.text("id"), is_muted=not request.text("off"))
    return {}
