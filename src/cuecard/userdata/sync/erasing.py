"""The erasers that let an erasure reach the other machines."""

from __future__ import annotations

from cuecard.base import files, record_files
from cuecard.chats import chat_files, tombstones
from cuecard.learn.ledger import lines
from cuecard.model.changes import Change
from cuecard.model.erasures import Erasure
from cuecard.model.notes import Note
from cuecard.notes import history, notebook
from cuecard.notes.drafts import Draft
from cuecard.store import layout, locks
from cuecard.userdata.sync import lineage, traces
from cuecard.userdata.sync.lineage import Lineage

PURGE = "purge"  # The kind of a tombstone that asks each machine to clear its git history.


def erase_traces(erasure: Erasure) -> None:
    """A project's name does not travel, so all that is known of it here gets a tombstone."""
    if erasure.projects and lineage.exists():
        heard = lines.read(sorted(erasure.projects))
        tombstones.add("turn", {one.turn for line in heard for one in line.tellings if one.turn})
        sessions = traces.sessions(erasure.projects)
        tombstones.add("chat", {name for name in sessions if not chat_files.find(name)})
    if erasure.removed and lineage.exists():
        tombstones.add("turn", erasure.turns)  # They may be stored on another machine alone.
    traces.erase(erasure)
    if not locks.is_busy("sync"):
        files.remove_tree(layout.SYNC_SCRATCH.path())  # A killed exchange left it.


def begin(erasure: Erasure) -> None:
    """Mark the notes before they go, so that after a kill none is taken for a new one."""
    if not lineage.exists():
        return
    if erasure.purge:
        tombstones.add(PURGE, [lineage.new_name()])
    with locks.lane("notes"):
        live = Draft().live
        known = lineage.observe(live, {})
        past = [note for change in history.read() for note in (change.old, change.new) if note]
        held = [note for note in [*past, *live.values()] if note.text]
        last = {note.id: note for note in held}
        taken = {name for name, note in last.items() if erasure.takes_note(note)}
        taken.update(name for name in erasure.notes if not known.of(name).is_erased)
        named = {note.id for note in erasure.removed}
        for name in sorted(taken - set(known.owed)):
            _mark(known, name, takes_turns=name in named)
        known.owes_purge |= erasure.purge
        # Here the conflict that made an erased rival may not have been met yet.
        twins = [note.id for note in live.values() if _is_rival_among(note, set(known.owed))]
        for name in twins:
            known.versions[name] = known.of(name).replace(seen=[], digest="")
        lineage.save(known)
    erasure.notes.update(known.owed)
    _erase_former_selves(twins, set(known.owed))


def _mark(known: Lineage, name: str, *, takes_turns: bool) -> None:
    old = known.of(name)
    own_words = lineage.rival_id(name, old.digest)
    rivals = [other for other, one in known.versions.items() if one.origin == name]
    known.versions[name] = old.as_erased().replace(
        erasures=old.erasures + 1,
        takes_turns=takes_turns,
        spared=[other for other in rivals if other != own_words],
    )
    known.owed.append(name)


def _is_rival_among(note: Note | None, erased: set[str]) -> bool:
    return bool(note and erased and lineage.rival_id(note.id, lineage.digest(note)) in erased)


def _erase_former_selves(twins: list[str], erased: set[str]) -> None:
    """A rival's words are also kept under the id that they had before the conflict."""

    def remove(draft: Draft) -> None:
        for name in draft.live.keys() & twins:
            draft.remove(draft.live[name], Change(op="drop"))

    if twins:
        notebook.change("forget", remove)
    with locks.lane("notes"):
        changes = history.read()
        kept = [
            one
            for one in changes
            if not (_is_rival_among(one.old, erased) or _is_rival_among(one.new, erased))
        ]
        if len(kept) < len(changes):
            record_files.write_lines(layout.HISTORY.path(), kept)


def finish(erasure: Erasure) -> None:
    if not lineage.exists():
        return
    with locks.lane("notes"):
        known = lineage.read()
        known.owed = [name for name in known.owed if name not in erasure.notes]
        known.owes_purge &= not erasure.purge
        lineage.save(known)
