"""Stored chats: one append-only JSON Lines file each, under the project's tag.

The first line describes the chat. Each later line is a turn, or adds to the turn with its id.
"""

from __future__ import annotations

import os

from cuecard.base import files, jsontext, record_files
from cuecard.base.digest import safe_name
from cuecard.base.record import Record
from cuecard.chats import tool_runs
from cuecard.hosts import speakers
from cuecard.model.turns import Turn
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from cuecard.config.projects import Project
    from cuecard.model.erasures import Erasure


ID_LENGTH = 12
_ID_START = len('{"id":"')


class ChatHeader(Record):
    host: str = ""
    session: str = ""
    project: str = ""
    cwd: str = ""


class Chat(Record):
    path: str
    host: str
    session: str
    tag: str
    workspace: str

    @property
    def header(self) -> ChatHeader:
        return ChatHeader(
            host=self.host, session=self.session, project=self.tag, cwd=self.workspace
        )

    def append(self, turns: list[Turn], *, durable: bool = True) -> None:
        if not files.size(self.path):
            record_files.write(self.path, self.header, durable=durable)
        record_files.append(self.path, turns, durable=durable)

    def lines(self, start: int = 0, *, with_trace: bool = True) -> Iterator[tuple[int, Turn]]:
        """Yield each whole turn line from a byte offset, with the offset after it."""
        if not os.path.exists(self.path):
            return
        with open(self.path, "rb") as file:
            file.seek(start)
            for raw in file:
                start += len(raw)
                line = parse(raw) if with_trace else _untraced(raw)
                if line.id:
                    yield start, line

    def turns(self) -> list[Turn]:
        return merge(line for _, line in self.lines())

    def raw_lines(self, start: int = 0) -> Iterator[tuple[int, bytes]]:
        """Yield each whole turn line from a byte offset, unparsed, with where it starts."""
        if not os.path.exists(self.path):
            return
        with open(self.path, "rb") as file:
            file.seek(start)
            for raw in file:
                is_header = not start
                if not is_header and raw.rstrip().endswith(b"}"):
                    yield start, raw
                start += len(raw)

    def raw_lines_by_id(self) -> dict[str, list[bytes]]:
        """Find a few turns in a long chat without parsing the rest."""
        found: dict[str, list[bytes]] = {}
        for _, raw in self.raw_lines():
            found.setdefault(id_in(raw), []).append(raw)
        return found

    def keep_only(self, wanted: set[str]) -> None:
        """Erase the other turns' text. Line lengths stay, as offsets into the file are kept."""
        first, *rest = files.read_bytes(self.path).split(b"\n")
        kept = [raw if parse(raw).id in wanted else b" " * len(raw) for raw in rest]
        files.write(self.path, b"\n".join([first, *kept]))


def id_in(raw: bytes) -> str:
    return raw[_ID_START : _ID_START + ID_LENGTH].decode("ascii", "replace")


def parse(raw: bytes) -> Turn:
    line = _untraced(raw)
    line.trace = line.trace or tool_runs.trace(line.runs)
    return line


def _untraced(raw: bytes) -> Turn:
    line = Turn.from_json(jsontext.object_in(raw))
    if speakers.is_machines(line.user):
        line.user = ""  # An earlier release took it for the user's.
    return line


def merge(lines: Iterable[Turn]) -> list[Turn]:
    turns: dict[str, Turn] = {}
    for line in lines:
        if line.id in turns:
            _absorb(turns[line.id], line)
        elif line.id:
            turns[line.id] = line
    return list(turns.values())


def _absorb(turn: Turn, line: Turn) -> None:
    turn.user = turn.user or line.user
    turn.at = turn.at or line.at
    turn.fate = line.fate or turn.fate
    turn.replies += line.replies
    turn.trace += [step for step in line.trace if step not in turn.trace]
    # A run comes again once its outcome is known.
    turn.runs = list({run.id: run for run in turn.runs + line.runs}.values())


def is_turn_id(name: str) -> bool:
    return len(name) == ID_LENGTH and name[0] == "t" and not name[1:].strip("0123456789abcdef")


def folder(tag: str) -> str:
    return layout.CHATS.path(safe_name(tag))


def name_of(host: str, session: str) -> str:
    return f"{safe_name(host)}-{safe_name(session)}.jsonl"


def of_session(project: Project, host: str, session: str) -> Chat:
    places = [os.path.join(folder(tag), name_of(host, session)) for tag in project.tags]
    path = next(filter(os.path.exists, places), places[0])
    return Chat(path=path, host=host, session=session, tag=project.tag, workspace=project.workspace)


def at(path: str) -> Chat:
    with open(path, "rb") as file:
        header = ChatHeader.from_json(jsontext.object_in(files.decode(file.readline(1 << 16))))
    host, _, session = os.path.basename(path).removesuffix(".jsonl").partition("-")
    tag = os.path.basename(os.path.dirname(path))
    return Chat(
        path=path, host=host, session=header.session or session, tag=tag, workspace=header.cwd
    )


def tags() -> list[str]:
    return [os.path.basename(path) for path in layout.CHATS.listing() if os.path.isdir(path)]


def paths_of(wanted: list[str] | None = None) -> list[str]:
    found = []
    for tag in tags() if wanted is None else wanted:
        found += files.listing(folder(tag), ".jsonl")
    return found


def every(wanted: list[str] | None = None) -> list[Chat]:
    return [at(path) for path in paths_of(wanted)]


def find(name: str, wanted: list[str] | None = None) -> list[Chat]:
    """Find a chat by the host's id for it, or by one of its turns' ids."""
    stored = paths_of(wanted)
    stem = safe_name(name)
    ending = stem + ".jsonl"
    named = [path for path in stored if os.path.basename(path).partition("-")[2] == ending]
    # A sync tool's conflict copy has more to its name.
    longer = [path for path in stored if stem in os.path.basename(path)]
    named += [path for path in longer if path not in named and at(path).session == name]
    if not named and is_turn_id(name):
        start = f'\n{{"id":"{name}"'.encode()
        named = [path for path in stored if start in files.read_bytes(path)]
    return [at(path) for path in named]


def erase(erasure: Erasure) -> None:
    for chat in map(at, filter(os.path.exists, erasure.chat_files)):
        kept = {turn.id for turn in chat.turns()} - erasure.turns
        is_expired = erasure.before and not kept
        if is_expired or erasure.takes_chat(chat.session, chat.tag):
            files.remove(chat.path)
        else:
            chat.keep_only(kept)
