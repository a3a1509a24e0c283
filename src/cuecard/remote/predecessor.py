"""What Cursor Supermemory's hook-state files say it has sent and shown already."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cuecard.core import config_files, paths
from cuecard.core.digest import sha
from cuecard.core.jsontext import as_dict, as_list, strings
from cuecard.core.redact import clean
from cuecard.core.text import without_blocks
from cuecard.hosts import rows
from cuecard.hosts.base import text_of

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_STRIPPED = ("system-reminder", "supermemory-context", "supermemory-recall")


def _state(session: str) -> Json:
    name = sha(session, 32) + ".json"
    return config_files.read_or_empty(paths.home(".supermemory-cursor", "hook-state", name))


def seen_hashes(session: str) -> list[str]:
    return strings(_state(session).get("seenHashes"))


def sent(session: str, transcript: str) -> tuple[int, str] | None:
    """Return the offset of the last entry that it uploaded, and that turn's text."""
    state = _state(session)
    count = str(state.get("capturedEntries"))
    if not (
        count.isdecimal()
        and state.get("transcriptPath") == transcript
        and os.path.isfile(transcript)
    ):
        return None
    left, last, said = int(count), -1, ""
    with rows.open_rows(transcript) as file:
        for offset, line in rows.lines(file):
            if not left:
                break
            row = rows.parse(line)
            if text := _kept_entry(row):
                is_prompt = (row.get("role") or row.get("type")) == "user"
                left, last, said = left - 1, offset, text if is_prompt else f"{said}\n{text}"
    return None if left else (last, clean(said, len(said) + 1))


def _kept_entry(row: Json) -> str:
    """Count as that plugin does, which keeps some records that we leave out."""
    if (row.get("role") or row.get("type")) not in ("user", "assistant"):
        return ""
    content = row.get("content") or as_dict(row.get("message")).get("content")
    texts = (
        without_blocks(text_of(block), _STRIPPED).strip() for block in as_list(content) or [content]
    )
    return "\n".join(filter(None, texts))
