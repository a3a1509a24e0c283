"""Chats, turns and projects that must never come back. Ids only, no text."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cuecard.core import clock, files, jsontext, paths
from cuecard.core.digest import sha
from cuecard.core.jsontext import as_str

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def path() -> str:
    return paths.store("journal", "forgotten.jsonl")


def add(kind: str, ids: list[str]) -> None:
    records = [{"kind": kind, "id": sha(name, 24), "at": clock.iso()} for name in ids]
    if records:
        files.append(path(), [jsontext.dumps(record) for record in records])


class Tombstones:
    def __init__(self) -> None:
        records = files.read_records(path()) if os.path.exists(path()) else []
        self._since = {(as_str(r.get("kind")), as_str(r.get("id"))): r.get("at") for r in records}

    def since(self, kind: str, name: str) -> str:
        """Return when a `chat`, `turn` or `project` was forgotten, if it was."""
        return as_str(self._since.get((kind, sha(name, 24)))) if self._since else ""

    def allow(self, tag: str, session: str, line: Json) -> bool:
        """Say whether a turn may be stored. A forgotten project takes new turns only."""
        if self.since("chat", session) or self.since("turn", line["id"]):
            return False
        cut = self.since("project", tag)
        return not cut or line.get("at", "") > cut
