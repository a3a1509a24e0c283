"""The copies of a chat's or a note's text that queues and caches hold."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from cuecard.core import files, paths
from cuecard.core.jsontext import dicts
from cuecard.memory import (
    context,
)

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

# Queues and caches whose JSON files say which chat and project they hold text of.
_WORKING_FOLDERS = (
    "spool",
    "outbox",
    "state/chats",
    "state/remote",
    "state/notices",
    "state/plans",
)


def drop_parts(turn_ids: set[str]) -> None:
    for path in _working_files("outbox"):
        entry = files.read_state(path)
        kept = [part for part in dicts(entry.get("parts")) if part.get("turn") not in turn_ids]
        if kept != entry.get("parts", []):
            files.write_state(path, {**entry, "parts": kept}, durable=True)


def drop_mentions(ids: set[str], texts: list[str]) -> None:
    """Drop the copies that other chats were given, or are about to be."""

    def mentions(record: Json) -> bool:
        given = f"{record.get('text', '')} {record.get('hits', '')}"
        return bool(ids & set(re.findall(r"\w+", given))) or any(
            text[:200] in given for text in texts
        )

    drop_records(mentions, folders=("state/chats", "state/remote"))


def _working_files(folder: str) -> list[str]:
    return glob.glob(os.path.join(glob.escape(paths.store(folder)), "**", "*.*"), recursive=True)


def drop_records(
    is_its: Callable[[Json], bool], folders: tuple[str, ...] = _WORKING_FOLDERS
) -> int:
    for path in filter(os.path.exists, (context.given_path(), context.given_path() + ".1")):
        files.write_records(
            path, [record for record in files.read_records(path) if not is_its(record)]
        )
    found = [path for folder in folders for path in _working_files(folder)]
    return sum(files.remove(path) for path in found if is_its(files.read_state(path)))
