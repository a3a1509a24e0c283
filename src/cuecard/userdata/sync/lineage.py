"""Which versions of each note this store has seen. It holds ids and hashes, and no text.

Read and write it under the notes' lock.
"""

from __future__ import annotations

import functools
import os

from cuecard.base import files, jsontext, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record, SparseRecord
from cuecard.base.redact import redact
from cuecard.learn.ledger import lines
from cuecard.model.notes import Note
from cuecard.notes import history, markdown
from cuecard.store import layout


class Version(SparseRecord):
    """One version comes after another if it has seen all that the other has."""

    seen: list[str] = []  # A random name for each change since it was last erased.
    digest: str = ""  # Empty if the note is gone,
    op: str = ""  # and then this says how it went.
    scope: str = ""
    erasures: int = 0  # A version from before an erasure never counts again.
    takes_turns: bool = False  # The erasure takes the turns that said it too,
    spared: list[str] = []  # and every rival but these, which the user had before them.
    origin: str = ""  # Of a rival: the note that it is a version of,
    origin_erasures: int = 0  # and how often that had been erased.
    is_said_anew: bool | None = None  # It was written after a rival with its words was erased.

    @property
    def is_erased(self) -> bool:
        return bool(self.erasures) and not self.seen

    def as_erased(self) -> Version:
        return self.replace(seen=[], digest="", op="forget", scope="")


class Lineage(Record):
    start: str = ""  # Changes when what was merged must be merged again.
    versions: dict[str, Version] = {}
    pending: dict[str, Version] = {}  # They hold once MEMORY.md is written.
    owed: list[str] = []  # Notes whose erasure has begun,
    owes_purge: bool = False  # and whether that was a purge.

    def of(self, note_id: str) -> Version:
        return self.versions.get(note_id) or Version()

    def is_conflict(self, note: Note) -> bool:
        """Say whether a note is another machine's version of one, and still waits for the user."""
        return note.standing == "unconfirmed" and bool(self.of(note.id).origin)

    def outlaws(self, note_id: str, version: Version) -> bool:
        """Say whether an erasure that is known here takes this version."""
        if version.erasures < self.of(note_id).erasures or self.is_orphan(note_id, version):
            return True
        return not version.is_said_anew and self.has_erased_rival(note_id, version.digest)

    def is_orphan(self, note_id: str, version: Version) -> bool:
        """Say whether it is a rival that was erased as the note that it came from."""
        origin = self.of(version.origin)
        is_taken = origin.erasures > version.origin_erasures and note_id not in origin.spared
        return is_taken and not version.erasures

    def has_erased_rival(self, note_id: str, version_digest: str) -> bool:
        return bool(self.of(rival_id(note_id, version_digest)).erasures)


# Two ways to go that the ledger must know from the user's dropping a rule.
LAPSED = "lapse"  # Its line stays, and may be given again.
REVERSED = "reverse"  # Its line went too.


def exists() -> bool:
    return os.path.exists(layout.LINEAGE.path())


def read() -> Lineage:
    """The caller may change what it gets, but not a version in it: those are shared."""
    try:
        text = files.read_text(layout.LINEAGE.path())
    except OSError:
        text = ""
    known = _decoded(text)
    return known.replace(
        versions=dict(known.versions), pending=dict(known.pending), owed=list(known.owed)
    )


@functools.lru_cache(1)
def _decoded(text: str) -> Lineage:
    """An exchange reads the file many times, and seldom finds it changed."""
    return Lineage.from_json(jsontext.object_in(text))


def save(lineage: Lineage) -> None:
    if lineage != read():
        record_files.write(layout.LINEAGE.path(), lineage, durable=True)


def new_name() -> str:
    return os.urandom(6).hex()


def digest(note: Note | None) -> str:
    """Cues, counts and dates are left out: each machine changes those by itself."""
    if not note:
        return ""
    said = Note(
        text=redact(markdown.with_guards(note)),
        topic=redact(note.topic),
        standing=note.standing,
        scope=note.scope,
    )
    return sha(markdown.render(said), 16)


def rival_id(note_id: str, version_digest: str) -> str:
    """Every machine that meets a conflict gives the losing version the same id."""
    return "n" + sha(f"{note_id}\n{version_digest}", 10)


def observe(live: dict[str, Note], given: dict[str, Version]) -> Lineage:
    """Give a new version to each note that has changed here. One just `given` keeps its own."""
    lineage = read()
    digests = {name: digest(note) for name, note in live.items()}
    _settle_pending(lineage, digests)
    removals = history.removed(list(live.values()))
    if not lineage.start:
        lineage.start = new_name()
        for one in removals:
            lineage.versions[one.note.id] = Version(
                seen=[new_name()], op=one.op, scope=one.note.scope
            )
    held = {name for name, version in lineage.versions.items() if version.digest}
    if held and not os.path.exists(layout.NOTES.path()):
        # A lost file is no wish to forget, so the other machines' copies come back.
        lineage.start = new_name()
        lineage.versions = {name: one for name, one in lineage.versions.items() if name not in held}
        return lineage
    if gone := held - live.keys():
        ops = _ways_gone(removals)
        for name in gone:
            _advance(lineage, name, digest="", op=ops.get(name, "forget"))
    for name, now in digests.items():
        if name not in lineage.versions and name in given and given[name].digest == now:
            lineage.versions[name] = given[name]
        elif now != lineage.of(name).digest and name not in lineage.owed:
            _advance(lineage, name, digest=now, op="", scope=live[name].scope)
            is_anew = lineage.has_erased_rival(name, now) and not lineage.owed
            lineage.versions[name].is_said_anew = is_anew or None
    return lineage


def _ways_gone(removals: list[history.Removal]) -> dict[str, str]:
    heard = {line.id: line for line in lines.read(lines.tags())}
    ops = {one.note.id: one.op for one in removals}
    for name, op in ops.items():
        if op == "drop" and name in heard and not heard[name].had_note:
            ops[name] = LAPSED
        elif op == "supersede" and name not in heard:
            ops[name] = REVERSED
    return ops


def _advance(lineage: Lineage, name: str, **changes: str) -> None:
    old = lineage.of(name)
    lineage.versions[name] = old.replace(seen=sorted([*old.seen, new_name()]), **changes)


def _settle_pending(lineage: Lineage, digests: dict[str, str]) -> None:
    """If it is in doubt whether the file was written, the worst outcome is a needless review."""
    pending = lineage.pending
    was_written = all(digests.get(name, "") == one.digest for name, one in pending.items())
    for name, version in pending.items():
        is_new = name in digests and name not in lineage.versions
        if (was_written or is_new) and version.erasures >= lineage.of(name).erasures:
            lineage.versions[name] = version
    lineage.pending = {}
