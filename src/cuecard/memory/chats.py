"""Stored chats: one append-only JSON Lines file each, under the project's tag.

The first line describes the chat. Each later line is a turn, or adds to the turn with its id.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cuecard.core import files, jsontext, paths
from cuecard.core.digest import safe_name
from cuecard.core.jsontext import as_str, strings
from cuecard.core.version import FORMAT

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.core.project import Project

ID_LENGTH = 12
_ID_START = len('{"id":"')


@dataclass
class Turn:
    id: str
    user: str = ""
    replies: list[str] = field(default_factory=list)
    trace: list[str] = field(default_factory=list)
    at: str = ""
    branch: str = ""
    key: str = ""
    learn: str = ""

    def absorb(self, line: Json) -> None:
        self.replies += strings(line.get("replies"))
        self.trace += strings(line.get("trace"))
        for name in ("user", "at", "branch", "key", "learn"):
            setattr(self, name, getattr(self, name) or as_str(line.get(name)))


@dataclass
class Chat:
    path: str
    host: str
    session: str
    tag: str
    workspace: str

    def append(self, lines: list[Json], *, durable: bool = True) -> None:
        if not files.size(self.path):
            header = {"v": FORMAT, "host": self.host, "session": self.session}
            header |= {"project": self.tag, "cwd": self.workspace}
            files.write(self.path, jsontext.dumps(header) + "\n", durable=durable)
        files.append(self.path, [jsontext.dumps(line) for line in lines], durable=durable)

    def lines(self, start: int = 0) -> Iterator[tuple[int, Json]]:
        """Yield each whole turn line from a byte offset, with the offset after it."""
        if not os.path.exists(self.path):
            return
        with open(self.path, "rb") as file:
            file.seek(start)
            for raw in file:
                start += len(raw)
                line = jsontext.object_in(raw)
                if isinstance(line.get("id"), str):
                    yield start, line

    def turns(self) -> list[Turn]:
        return list(merge(line for _, line in self.lines()).values())

    def raw_lines_by_id(self) -> dict[str, list[bytes]]:
        """Find a few turns in a long chat without parsing the rest."""
        found: dict[str, list[bytes]] = {}
        for raw in files.read_bytes(self.path).split(b"\n")[1:]:
            if raw.rstrip().endswith(b"}"):
                turn_id = raw[_ID_START : _ID_START + ID_LENGTH].decode("ascii", "replace")
                found.setdefault(turn_id, []).append(raw)
        return found

    def keep_only(self, wanted: set[str]) -> None:
        """Erase the other turns' text. Line lengths stay, as offsets into the file are kept."""
        first, *rest = files.read_bytes(self.path).split(b"\n")
        kept = [r if jsontext.object_in(r).get("id") in wanted else b" " * len(r) for r in rest]
        files.write(self.path, b"\n".join([first, *kept]))


def merge(lines: Iterable[Json]) -> dict[str, Turn]:
    turns: dict[str, Turn] = {}
    for line in lines:
        if turn_id := as_str(line.get("id")):
            turns.setdefault(turn_id, Turn(turn_id)).absorb(line)
    return turns


def folder(tag: str = "") -> str:
    return paths.store("chats", safe_name(tag)) if tag else paths.store("chats")


def of_session(project: Project, host: str, session: str) -> Chat:
    name = f"{safe_name(host)}-{safe_name(session)}.jsonl"
    places = [os.path.join(folder(tag), name) for tag in project.tags]
    path = next((place for place in places if os.path.exists(place)), places[0])
    return Chat(path, host, session, project.tag, project.workspace)


def at(path: str) -> Chat:
    with open(path, "rb") as file:
        header = jsontext.object_in(files.decode(file.readline(1 << 16)))
    host, _, session = os.path.basename(path).removesuffix(".jsonl").partition("-")
    tag = os.path.basename(os.path.dirname(path))
    return Chat(path, host, as_str(header.get("session"), session), tag, as_str(header.get("cwd")))


def tags() -> list[str]:
    return [os.path.basename(path) for path in files.listing(folder()) if os.path.isdir(path)]


def paths_of(wanted: list[str] | None = None) -> list[str]:
    chosen = tags() if wanted is None else wanted
    return [path for tag in chosen for path in files.listing(folder(tag), ".jsonl")]


def every(wanted: list[str] | None = None) -> list[Chat]:
    return [at(path) for path in paths_of(wanted)]
