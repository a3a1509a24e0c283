"""Reading a host's transcript into turns, from where we last stopped."""

from __future__ import annotations

import glob
import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import TYPE_CHECKING, BinaryIO

from cuecard.core import clock, process
from cuecard.core.digest import safe_name, sha
from cuecard.core.jsontext import as_dict, as_str
from cuecard.core.text import OUR_BLOCKS, without_blocks
from cuecard.hosts import HOSTS, rows

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Host, Step

_INJECTED = (
    *OUR_BLOCKS, "system-reminder", "system_reminder", "environment_context", "ide_opened_file",
    "ide_selection",
)  # fmt: skip
_KEPT_STEPS = 200


@dataclass
class RawTurn:
    """A turn as the host wrote it: not yet redacted."""

    user: str
    offset: int = 0
    at: str = ""
    key: str = ""
    branch: str = ""
    replies: list[str] = field(default_factory=list)
    trace: list[Step] = field(default_factory=list)
    finished: bool = False


def without_injected(text: str) -> str:
    return without_blocks(text, _INJECTED).strip()


def anchor(file: BinaryIO, offset: int) -> str:
    """Fingerprint a resume point, to notice a transcript that was rewritten."""
    file.seek(0)
    head = file.read(min(offset, 1024))
    file.seek(max(0, offset - 2048))
    return sha(head + file.read(min(offset, 2048) + 64), 16)


def turns(host: Host, file: BinaryIO, offset: int = 0) -> Iterator[RawTurn]:
    turn: RawTurn | None = None
    branch = ""
    file.seek(offset)
    for start, row in _rows(host, file):
        steps = host.steps(row)
        if not turn and not steps:
            branch = as_str(host.facts(row).get("branch"), branch)
        for kind, raw in steps:
            text = without_injected(raw) if kind in ("user", "reply") else raw
            if kind == "helper":
                return
            if kind == "user" and text:
                begun = _begin(text, start, host.facts(row), branch)
                if turn and _is_restated(turn, begun):
                    continue
                if turn:
                    yield turn
                turn = begun
            elif turn and kind != "user":
                _extend(turn, (kind, text))
                turn.key = turn.key or as_str(host.facts(row).get("key"))
    if turn:
        yield turn


def _rows(host: Host, file: BinaryIO) -> Iterator[tuple[int, Json]]:
    for start, line in rows.lines(file):
        for mark in host.ROW_MARKS:
            if mark in line:
                yield start, rows.parse(line)
                break


def _begin(text: str, offset: int, facts: Json, branch: str) -> RawTurn:
    key, branch = as_str(facts.get("key")), as_str(facts.get("branch"), branch)
    return RawTurn(text, offset, _utc(as_str(facts.get("at"))), key, branch)


def _is_restated(turn: RawTurn, begun: RawTurn) -> bool:
    """Cursor writes the running prompt again after a compaction."""
    return not turn.finished and not begun.key and (turn.user, turn.at) == (begun.user, begun.at)


def _extend(turn: RawTurn, step: Step) -> None:
    kind, text = step
    if kind == "end":
        turn.finished = True
    elif kind == "call":
        turn.finished = False
    elif kind == "reply" and text:
        turn.replies = [*turn.replies[-_KEPT_STEPS:], text]
        turn.finished = True
    elif text:
        turn.trace = [*turn.trace[-_KEPT_STEPS:], step]
        turn.finished = False


def _utc(stamp: str) -> str:
    """Convert an ISO time, whatever its zone and number of decimals."""
    zone = stamp[19:].lstrip(".0123456789").replace("Z", "")
    try:
        moment = datetime.fromisoformat(stamp[:19] + zone)
        seconds = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        return clock.iso(seconds)[:19] + (stamp[19:23] if stamp[20:23].isdigit() else ".000") + "Z"
    except (ValueError, OverflowError, OSError):
        return ""


def find(host: Host, session: str = "") -> list[str]:
    """List a host's transcripts: one chat's, or all. Our own model calls are left out."""
    name = safe_name(session) if session else "*"
    patterns = (
        os.path.join(glob.escape(host.folder()), p.format(id=name)) for p in host.TRANSCRIPTS
    )
    found = [path for pattern in patterns for path in sorted(glob.glob(pattern))]
    return [path for path in found if process.SCRATCH_PREFIX not in path]


def identify(path: str) -> tuple[Host, str, str] | None:
    """Tell a transcript's host, chat id and workspace from the file alone."""
    host, known = None, {"session": "", "cwd": ""}
    with rows.open_rows(path) as file:
        for _, line in itertools.islice(rows.lines(file), 500):
            row = rows.parse(line)
            if writer := _writer_of(row):
                host, facts = writer, writer.facts(row)
                known = {key: as_str(value, facts.get(key)) for key, value in known.items()}
                if known["cwd"] or host.NAME in ("cursor", "grok"):
                    break
    if not host:
        return None
    session, workspace = host.locate(path)
    return host, known["session"] or session, known["cwd"] or workspace


def _writer_of(row: Json) -> Host | None:
    if "update" in as_dict(row.get("params")):
        return HOSTS["grok"]
    if row.get("type") in ("session_meta", "event_msg"):
        return HOSTS["codex"]
    if row.get("role") in ("user", "assistant"):
        return HOSTS["cursor"]
    return HOSTS["claude"] if row.get("type") in ("user", "assistant") else None
