"""Reading stored chats for people and agents, less what was forgotten."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cuecard.core import files
from cuecard.core.digest import safe_name
from cuecard.core.text import clip
from cuecard.memory import chats, history, note_index, notes, registry, stage1
from cuecard.memory.chats import Chat, Turn

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def is_turn_id(name: str) -> bool:
    return (
        len(name) == chats.ID_LENGTH and name[0] == "t" and not name[1:].strip("0123456789abcdef")
    )


def find_chats(name: str, tags: list[str] | None = None) -> list[Chat]:
    """Find a chat by the host's id for it, or by one of its turns' ids."""
    paths = chats.paths_of(tags)
    named = [
        p for p in paths if os.path.basename(p).partition("-")[2] == safe_name(name) + ".jsonl"
    ]
    if not named and is_turn_id(name):
        named = [path for path in paths if f'\n{{"id":"{name}"'.encode() in files.read_bytes(path)]
    return [chats.at(path) for path in named]


def visible_turns(chat: Chat) -> list[Turn]:
    hidden = note_index.hidden_turns()
    return [turn for turn in chat.turns() if turn.id not in hidden]


def why(note_id: str) -> Json:
    """Return a note, the words and chat it came from, and its history."""
    records = [r for r in history.read() if note_id in (r["new"].get("id"), r["old"].get("id"))]
    live = next((note for note in notes.load() if note.id == note_id), None)
    if not live and not records:
        raise notes.unknown(note_id)
    note = live or registry.from_record(records[-1]["old"] or records[-1]["new"])
    linked = (e.session for e in stage1.processed() if f"/{e['rollout_slug']}.md" in note.text)
    session = note.session or next(linked, "")
    turns = [
        {
            "id": turn.id,
            "session": chat.session,
            "host": chat.host,
            "date": turn.at,
            "user": clip(turn.user, 600),
        }
        for chat in {c.path: c for name in note.turns for c in find_chats(name)}.values()
        for turn in visible_turns(chat)
        if turn.id in note.turns
    ]
    made = [record for record in records if record["new"].get("id") == note_id]
    return {
        **note.record(),
        "session": session,
        "removed": not live,
        "quote": next((record["quote"] for record in reversed(made) if record.get("quote")), ""),
        "evidence": turns,
        "replaced": [record["old"]["text"] for record in made if record["old"].get("text")],
        "history": [{key: record.get(key, "") for key in ("at", "op", "by")} for record in records],
    }
