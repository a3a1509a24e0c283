"""What Cursor Supermemory's hook-state files say it has sent and shown already."""

from __future__ import annotations

import os
from collections.abc import Iterator

from cuecard.base import config_files, paths
from cuecard.base.digest import sha
from cuecard.base.jsontext import Json, as_dict, as_list, first_str, strings
from cuecard.base.record import Record
from cuecard.base.redact import clean
from cuecard.base.text import without_blocks
from cuecard.hosts import rows, tool_calls

_STRIPPED = ("system-reminder", "supermemory-context", "supermemory-recall")


class Sent(Record):
    offset: int = -1  # Of the last entry that it uploaded.
    text: str = ""  # That turn's, up to there.


def _state(session: str) -> Json:
    name = sha(session, 32) + ".json"
    return config_files.read_or_empty(paths.home(".supermemory-cursor", "hook-state", name))


def seen_hashes(session: str) -> list[str]:
    return strings(_state(session).get("seenHashes"))


def sent(session: str, transcript: str) -> Sent | None:
    state = _state(session)
    captured = str(state.get("capturedEntries"))
    is_same_file = state.get("transcriptPath") == transcript and os.path.isfile(transcript)
    if not (captured.isdecimal() and is_same_file):
        return None
    left = int(captured)
    found = Sent()
    for offset, row in _rows(transcript):
        if left and (text := _kept_entry(row)):
            left -= 1
            found.offset = offset
            found.text = text if _role(row) == "user" else f"{found.text}\n{text}"
    if left:
        return None  # The transcript was rewritten since.
    return found.replace(text=clean(found.text, len(found.text) + 1))


def _rows(transcript: str) -> Iterator[tuple[int, Json]]:
    with rows.open_rows(transcript) as file:
        for offset, line in rows.lines(file):
            yield offset, rows.parse(line)


def _role(row: Json) -> str:
    return first_str(row, "role", "type")


def _kept_entry(row: Json) -> str:
    """Count as that plugin does, which keeps some records that we leave out."""
    if _role(row) not in ("user", "assistant"):
        return ""
    content = row.get("content") or as_dict(row.get("message")).get("content")
    texts = map(tool_calls.text_of, as_list(content) or [content])
    return "\n".join(filter(None, (without_blocks(text, _STRIPPED).strip() for text in texts)))
