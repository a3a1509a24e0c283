"""Transcripts that are JSON Lines files. An offset is a number of bytes."""

from __future__ import annotations

import glob
import itertools
import os
from abc import ABC, abstractmethod
from datetime import datetime, timezone

from cuecard.base import clock, files, process
from cuecard.base.digest import safe_name, sha
from cuecard.base.record import Record
from cuecard.base.text import OUR_BLOCKS, without_blocks
from cuecard.hosts import rows
from cuecard.hosts.host import Origin
from cuecard.model import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Host
    from cuecard.model import ToolRun


_INJECTED = (
    *OUR_BLOCKS, "system-reminder", "system_reminder", "environment_context", "ide_opened_file",
    "ide_selection",
)  # fmt: skip
_KEPT_REPLIES = 200  # Only the last few are stored, and a turn may have thousands.
_ROWS_TO_IDENTIFY = 500


class Row(Record):
    """What one line of a transcript adds to its turn."""

    prompt: str = ""  # It opens a turn.
    reply: str = ""
    calls: list[ToolRun] = []
    results: list[ToolRun] = []  # Only the id and the outcome, for earlier calls.
    ends_turn: bool = False
    is_subagents: bool = False  # The whole transcript is a subagent's.


class RowFacts(Record):
    at: str = ""
    key: str = ""
    row: str = ""
    branch: str = ""
    workspace: str = ""
    session: str = ""


def without_injected(text: str) -> str:
    return without_blocks(text, _INJECTED).strip()


class JsonLines(ABC):
    host: Host
    patterns: tuple[str, ...]  # Where its files are in the host's folder, `{id}` for the chat.
    row_marks: tuple[bytes, ...]  # A line without any of these is skipped unparsed.

    @abstractmethod
    def wrote(self, row: Json) -> bool:
        """Say whether a row can only be this host's."""

    @abstractmethod
    def read(self, row: Json) -> Row: ...

    @abstractmethod
    def facts(self, row: Json) -> RowFacts: ...

    @abstractmethod
    def locate(self, path: str) -> Origin:
        """Return what a transcript's path gives away."""

    def open(self, path: str) -> BinaryIO:
        return rows.open_rows(path)

    def find(self, session: str = "") -> list[str]:
        name = safe_name(session) if session else "*"
        found = []
        for pattern in self.patterns:
            found += sorted(
                glob.glob(os.path.join(glob.escape(self.host.folder()), pattern.format(id=name)))
            )
        # Our own model calls leave transcripts too.
        return [path for path in found if process.SCRATCH_PREFIX not in path]

    def identify(self, source: str) -> Origin | None:
        origin = None
        with self.open(source) as file:
            for _, line in itertools.islice(rows.lines(file), _ROWS_TO_IDENTIFY):
                row = rows.parse(line)
                if not self.wrote(row):
                    continue
                facts = self.facts(row)
                origin = origin or Origin()
                origin.session = origin.session or facts.session
                origin.workspace = facts.workspace
                if origin.workspace:
                    break
        if origin:
            by_path = self.locate(source)
            origin.session = origin.session or by_path.session
            origin.workspace = origin.workspace or by_path.workspace
        return origin

    def stamp(self, source: str) -> str:
        return files.stamp(source) if os.path.isfile(source) else ""

    def end(self, source: str) -> int:
        return files.size(source)

    def anchor(self, source: str, offset: int) -> str:
        with self.open(source) as file:
            head = file.read(min(offset, 1024))
            file.seek(max(0, offset - 2048))
            return sha(head + file.read(min(offset, 2048) + 64), 16)

    def turns(self, source: str, offset: int = 0) -> Iterator[Turn]:
        turn = None
        first_branch = ""  # Some hosts name it once, before the first prompt.
        for start, raw in self._marked_rows(source, offset):
            row = self.read(raw)
            if row.is_subagents:
                return
            if prompt := without_injected(row.prompt):
                begun = _begin(prompt, start, self.facts(raw), first_branch)
                if turn and _is_restated(turn, begun):
                    continue
                if turn:
                    yield turn
                turn = begun
            elif not turn:
                first_branch = self.facts(raw).branch or first_branch
            elif _extend(turn, row) and not turn.key:
                turn.key = self.facts(raw).key
        if turn:
            yield turn

    def _marked_rows(self, source: str, offset: int) -> Iterator[tuple[int, Json]]:
        with self.open(source) as file:
            file.seek(offset)
            for start, line in rows.lines(file):
                if any(map(line.__contains__, self.row_marks)):
                    yield start, rows.parse(line)


def _begin(prompt: str, offset: int, facts: RowFacts, first_branch: str) -> Turn:
    branch = facts.branch or first_branch
    return Turn(
        user=prompt, offset=offset, at=_utc(facts.at), key=facts.key, row=facts.row, branch=branch
    )


def _is_restated(turn: Turn, begun: Turn) -> bool:
    """Cursor writes the running prompt again after a compaction."""
    if turn.is_finished or begun.key:
        return False
    return turn.user == begun.user and turn.at == begun.at


def _extend(turn: Turn, row: Row) -> bool:
    """Add a row to its turn, and say whether it had anything to add."""
    if reply := without_injected(row.reply):
        turn.replies = [*turn.replies[-_KEPT_REPLIES:], reply]
        turn.is_finished = True
    if row.calls:
        turn.runs += row.calls
        turn.is_finished = False
    for result in row.results:
        _settle(turn, result)
    if row.ends_turn:
        turn.is_finished = True
    return bool(reply or row.calls or row.results or row.ends_turn)


def _settle(turn: Turn, result: ToolRun) -> None:
    for run in reversed(turn.runs):
        if run.id == result.id:
            run.outcome = result.outcome
            run.exit_code = result.exit_code
            run.error = result.error
            return
    if result.has_failed:
        turn.runs.append(result)  # Its call came before a prompt that interrupted it.


def _utc(stamp: str) -> str:
    """Convert an ISO time, whatever its zone and number of decimals."""
    zone = stamp[19:].lstrip(".0123456789").replace("Z", "")
    decimals = stamp[19:23] if stamp[20:23].isdigit() else ".000"
    try:
        moment = datetime.fromisoformat(stamp[:19] + zone)
        seconds = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        return clock.iso(seconds)[:19] + decimals + "Z"
    except (ValueError, OverflowError, OSError):
        return ""
