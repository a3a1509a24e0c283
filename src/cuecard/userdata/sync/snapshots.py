"""A snapshot: all that may leave one machine. Another machine's is untrusted input."""

from __future__ import annotations

import json

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_dict
from cuecard.base.record import Record
from cuecard.base.redact import redact_stored
from cuecard.chats import chat_files, tombstones
from cuecard.chats.chat_files import ChatHeader
from cuecard.chats.tombstones import Tombstone, Tombstones
from cuecard.config import projects
from cuecard.learn.ledger import book, lines, upkeep
from cuecard.learn.ledger.lines import Line
from cuecard.model.turns import Turn
from cuecard.pitfalls import verdicts
from cuecard.pitfalls.verdicts import Verdict
from cuecard.userdata import export
from cuecard.userdata.sync import erasing, lineage, note_merge, traces
from cuecard.userdata.sync.bounds import Bounds
from cuecard.userdata.sync.note_merge import Notes
from cuecard.userdata.sync.traces import Traces

MOST_BYTES = 64 * 2**20
STONE_KINDS = ("chat", "turn", "pitfall", erasing.PURGE)
_KIND = "cuecard-snapshot"
_FORMAT = 1


class WholeChat(Record):
    header: ChatHeader = ChatHeader()
    turns: list[Turn] = []


class Snapshot(Record):
    notes: Notes = Notes()
    stones: list[Tombstone] = []
    former: dict[str, list[str]] = {}
    ledger: list[Line] = []
    verdicts: list[Verdict] = []
    traces: dict[str, Traces] = {}  # By project.
    chats: list[WholeChat] = []


def own(bounds: Bounds) -> Snapshot:
    chats = chat_files.every(list(filter(bounds.may_leave, chat_files.tags())))
    tags = sorted({book.project_of(chat.tag).tag for chat in chats})
    sessions = {chat.session for chat in chats}
    former = projects.read_registry().former
    stones = {(one.kind, one.id) for one in tombstones.read() if one.kind in STONE_KINDS}
    ways = [one for one in verdicts.read(tags) if one.way]
    found = Snapshot(
        former={tag: old for tag, old in former.items() if all(map(bounds.may_leave, [tag, *old]))},
        ledger=lines.read(list(filter(bounds.may_leave, lines.tags()))),
        verdicts=[one for one in ways if one.is_own or one.session in sessions],
        traces={tag: traces.own(book.project_of(tag), sessions) for tag in tags},
    )
    found = redacted(found)
    found.notes = note_merge.offered(bounds.may_leave)
    found.stones = [Tombstone(kind=kind, id=name) for kind, name in sorted(stones)]
    if bounds.sends_chats:
        found.chats = [
            WholeChat(header=chat.header, turns=list(map(export.portable, chat.turns())))
            for chat in chats
        ]
    return without_erased(found)


def redacted(snapshot: Snapshot) -> Snapshot:
    """Notes and turns are redacted as they are merged."""
    part = Snapshot(ledger=snapshot.ledger, verdicts=snapshot.verdicts, traces=snapshot.traces)
    safe = Snapshot.from_json(as_dict(redact_stored(part.to_json())))
    return snapshot.replace(ledger=safe.ledger, verdicts=safe.verdicts, traces=safe.traces)


def without_erased(snapshot: Snapshot) -> Snapshot:
    """Take out all that this machine knows to be erased."""
    known = lineage.read()
    gone = Tombstones()
    versions = snapshot.notes.versions
    kept = {name: one for name, one in versions.items() if not known.outlaws(name, one)}
    live = {name: note for name, note in snapshot.notes.live.items() if name in kept}
    ledger = [
        upkeep.keep_only(line, lambda one: not gone.cover(one.session, one.turn))
        for line in snapshot.ledger
        if line.id in kept or not known.of(line.id).erasures
    ]
    chats = [
        chat.replace(turns=[turn for turn in chat.turns if not gone.since("turn", turn.id)])
        for chat in snapshot.chats
        if not gone.since("chat", chat.header.session)
    ]
    return snapshot.replace(
        notes=Notes(versions=kept, live=live),
        ledger=[line for line in ledger if line.tellings],
        verdicts=[
            one
            for one in snapshot.verdicts
            if not any(gone.cover(one.session, turn) for turn in one.turns)
        ],
        traces={tag: _standing(found, gone) for tag, found in snapshot.traces.items()},
        chats=chats,
    )


def _standing(found: Traces, gone: Tombstones) -> Traces:
    sessions = {name for name in found.sessions if gone.since("chat", name)}
    return found.without(sessions, {name for name in found.turns if gone.since("turn", name)})


def encode(snapshot: Snapshot) -> bytes:
    fields = {"kind": _KIND, "v": _FORMAT, **snapshot.to_json()}
    data = json.dumps(fields, separators=(",", ":")).encode()
    if len(data) > MOST_BYTES:
        raise CuecardError(
            f"this machine's snapshot is over {MOST_BYTES >> 20} MB, so it was not sent: turn "
            "syncChats off, or set retentionDays"
        )
    return data


def decode(data: bytes) -> Snapshot:
    try:
        fields = as_dict(json.loads(data))
    except (ValueError, RecursionError):
        fields = {}
    version = fields.pop("v", None)
    if fields.pop("kind", None) != _KIND or not isinstance(version, int):
        raise CuecardError("it is damaged")
    if version > _FORMAT:
        raise CuecardError(f"it has the newer format {version}: update Cuecard")
    snapshot = Snapshot.from_json(fields)
    snapshot.notes.check()
    failures = [
        one for by in snapshot.traces.values() for chat in by.mishaps for one in chat.failed
    ]
    if not all(one.keys for one in failures):
        raise CuecardError("it is damaged: a failed command has no key")
    return snapshot
