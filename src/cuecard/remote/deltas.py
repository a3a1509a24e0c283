"""Which words of new turns go to Supermemory, and as which documents.

A part is `{"turn", "role", "text"}`: one message, redacted.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuecard.core.jsontext import as_str, strings
from cuecard.remote import predecessor

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_SHORTEST, _LONGEST = 100, 100_000


def parts_of(entry: Json, lines: list[Json]) -> list[Json]:
    """Return the messages that are known to come from after the login, and were never sent."""
    share, parts = entry["share"], []
    sent = (
        predecessor.sent(entry["session"], entry["transcript"])
        if entry["host"] == "cursor"
        else None
    )
    for line in lines:
        said = [("user", line.get("user", "")), *(("assistant", r) for r in line["replies"])]
        if sent and line["offset"] <= sent[0]:
            is_last_sent = line.get("user", "")[:200] in sent[1]
            said = [
                (role, text) for role, text in said if is_last_sent and text[:200] not in sent[1]
            ]
        if sent or _follows_login(entry, line, share["account"]):
            parts += [
                {"turn": line["id"], "role": role, "text": text} for role, text in said if text
            ]
    return parts


def _follows_login(entry: Json, line: Json, account: str) -> bool:
    if line["current"] and entry["prompted_as"]:
        return bool(entry["prompted_as"] == account)
    if entry["began_as"] == account or (line["current"] and entry["moment"] == "stop"):
        return True
    return "" < as_str(entry["share"].get("since")) < line.get("at", "")


def content(parts: list[Json], at: str) -> str:
    said = (
        f"<|start|>{p['role']}<|message|>{p['text'].replace('<|', '< |')}<|end|>" for p in parts
    )
    return "\n\n".join([f"<|turn_start|>{at}", *said, "<|turn_end|>"])


def split(parts: list[Json], share: Json, at: str) -> tuple[list[list[Json]], list[Json]]:
    """Return the documents to send now, and the parts that wait for the chat's next turn."""
    if share.get("signalExtraction"):
        chosen, before = _around_signals(parts, share)
        if not chosen:
            return [], before
        parts = chosen
    if len(content(parts, at)) < _SHORTEST:
        return [], parts
    documents: list[list[Json]] = []
    room = 0
    for part in parts:
        for start in range(0, len(part["text"]), _LONGEST // 2):
            piece = {**part, "text": part["text"][start : start + _LONGEST // 2]}
            if (room := room - len(piece["text"]) - 40) < 0:
                documents.append([])
                room = _LONGEST - len(piece["text"]) - 100
            documents[-1].append(piece)
    return documents, []


def _around_signals(parts: list[Json], share: Json) -> tuple[list[Json], list[Json]]:
    """Return each signal's window, and the last turns, which a later signal may need."""
    keywords = [word.lower() for word in strings(share.get("signalKeywords"))]
    turns = list(dict.fromkeys(part["turn"] for part in parts))
    reach = max(1, int(share.get("signalTurnsBefore", 1))) - 1
    signals = [
        turns.index(part["turn"])
        for part in parts
        if part["role"] == "user" and any(word in part["text"].lower() for word in keywords)
    ]
    wanted = {turn for at in signals for turn in turns[max(0, at - reach) : at + 1]}
    wanted |= set(turns[signals[-1] :] if signals else [])
    recent = turns[max(0, len(turns) - reach) :]
    return [p for p in parts if p["turn"] in wanted], [p for p in parts if p["turn"] in recent]
