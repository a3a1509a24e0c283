"""Merging another store's notes, one by one, by what each side had seen."""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.model.changes import Change
from cuecard.model.erasures import Erasure
from cuecard.model.notes import Note
from cuecard.notes import history, markdown, notebook, ownership
from cuecard.notes.drafts import Draft
from cuecard.store import locks
from cuecard.userdata import erasers, forget
from cuecard.userdata.sync import lineage
from cuecard.userdata.sync.lineage import Version


class Notes(Record):
    versions: dict[str, Version] = {}
    live: dict[str, Note] = {}

    def check(self) -> None:
        for name, version in self.versions.items():
            note = self.live.get(name)
            is_whole = bool(note and note.id == name and note.text.strip() and note.scope)
            is_placed = not note or note.scope == version.scope
            if not (name.isalnum() and is_placed and is_whole == bool(version.digest)):
                raise CuecardError("it is damaged: a note does not match its version")


def offered(may_leave: Callable[[str], bool]) -> Notes:
    """Return the notes of these scopes as they stand, and the ids of all that were erased."""
    with locks.lane("notes"):
        live = Draft().live
        known = lineage.observe(live, {})
        lineage.save(known)
    own = ownership.users_own(list(live.values()), history.read())
    found = Notes()
    for name, version in sorted(known.versions.items()):
        if version.is_erased or may_leave(version.scope):
            found.versions[name] = version
            if version.digest:
                note = _redacted(live[name])
                found.live[name] = note.replace(source=ownership.USER) if name in own else note
        elif version.erasures:
            found.versions[name] = version.as_erased()
    return found


def _redacted(note: Note) -> Note:
    return note.replace(
        text=redact(note.text),
        topic=redact(note.topic),
        cues=notebook.clean_cues(note.cues),
        guards=list(map(redact, note.guards)),
        guard_paths=list(map(redact, note.guard_paths)),
        lines=[],
    )


def take_erasures(theirs: Notes) -> None:
    """Erase what they have erased, and what a kill left half erased."""
    with locks.lane("notes"):
        known = lineage.read()
        has_new = any(
            one.erasures > known.of(name).erasures for name, one in theirs.versions.items()
        )
        has_orphan = any(known.is_orphan(name, one) for name, one in known.versions.items())
        if not (has_new or has_orphan or known.owed or known.pending):
            return
        known = lineage.observe(Draft().live, theirs.versions)
        for name, version in theirs.versions.items():
            if version.erasures > known.of(name).erasures:
                known.versions[name] = version.as_erased()
                known.owed.append(name)
        while orphans := [
            name for name, one in known.versions.items() if known.is_orphan(name, one)
        ]:
            for name in orphans:
                takes_turns = known.of(known.of(name).origin).takes_turns
                known.versions[name] = Version(erasures=1, takes_turns=takes_turns).as_erased()
                known.owed.append(name)
        lineage.save(known)
    if not known.owed:
        return
    held = {note.id for note in notebook.load()}
    held.update(one.note.id for one in history.gone(history.read(), []))
    said = [name for name in known.owed if name in held and known.of(name).takes_turns]
    forget.erase(
        lambda: forget.of_notes(said).replace(notes=set(known.owed)), purge=known.owes_purge
    )


def merge(theirs: Notes, may_enter: Callable[[str], bool], by: str) -> list[Change]:
    """Call it after `take_erasures`. Return what changed here."""

    def edit(draft: Draft) -> list[Change]:
        merging = _Merging(draft, theirs)
        for name, version in theirs.versions.items():
            own = draft.live.get(name)
            if version.seen and may_enter(version.scope) and (not own or may_enter(own.scope)):
                merging.take(name, version, theirs.live.get(name))
        lineage.save(merging.known)
        return draft.changes

    def confirm() -> None:
        known = lineage.read()
        lineage.save(known.replace(versions=known.versions | known.pending, pending={}))

    changes = notebook.change(by, edit, then=confirm)
    if gone := [change.old for change in changes if change.old and change.op == "forget"]:
        turns = {turn for note in gone for turn in note.turns}
        ids = {note.id for note in gone}
        erasers.take_back(Erasure(notes=ids, removed=gone, hidden_turns=turns))
    return changes


class _Merging:
    def __init__(self, draft: Draft, theirs: Notes) -> None:
        self._draft = draft
        self.known = lineage.observe(draft.live, theirs.versions)

    def take(self, name: str, theirs: Version, note: Note | None) -> None:
        ours = self.known.pending.get(name) or self.known.of(name)
        own = self._draft.live.get(name)
        if self.known.outlaws(name, theirs) or name in self.known.owed:
            return
        if set(theirs.seen) < set(ours.seen):
            return
        seen = sorted({*ours.seen, *theirs.seen})
        if ours.seen and ours.digest == theirs.digest:
            if seen != ours.seen:
                self.known.pending[name] = ours.replace(seen=seen)
            if own and note and note.cues and not own.cues:
                self._draft.annotate(own.replace(cues=notebook.clean_cues(note.cues)))
        elif set(ours.seen) < set(theirs.seen):
            self._put(name, theirs, note)
        elif _rank(theirs) > _rank(ours):
            self._put(name, theirs.replace(seen=seen), note)
            self._keep_as_rival(ours, own)
        else:
            self.known.pending[name] = ours.replace(seen=seen)
            self._keep_as_rival(theirs, note)

    def _put(self, name: str, version: Version, note: Note | None) -> None:
        own = self._draft.live.get(name)
        note = note and _as_read_back(note)
        self.known.pending[name] = version.replace(digest=lineage.digest(note))
        if note and own:
            self._draft.replace(own, note, Change(op="update"))
        elif note:
            self._draft.add(note, Change(op="add"))
        elif own and version.op == "forget":
            self._draft.remove(forget.with_every_turn([own])[0], Change(op="forget"))
        elif own:
            op = "supersede" if version.op in ("supersede", lineage.REVERSED) else "drop"
            self._draft.remove(own, Change(op=op))

    def _keep_as_rival(self, version: Version, note: Note | None) -> None:
        """Its past is the loser's, so that once it is settled on one machine, it is on all."""
        if not note:
            return
        name = lineage.rival_id(note.id, version.digest)
        rival = note.replace(id=name, standing="unconfirmed", topic="", against=[note.id])
        first = Version(
            seen=version.seen,
            digest=lineage.digest(rival),
            scope=note.scope,
            origin=note.id,
            origin_erasures=version.erasures,
        )
        self.take(name, first, rival)


def _rank(version: Version) -> tuple[bool, str]:
    """Any order will do that is the same everywhere. What was forgotten is not put in force."""
    return not version.digest, version.digest


def _as_read_back(note: Note) -> Note:
    safe = _redacted(note)
    for read in markdown.parse([markdown.render(safe)]):
        return safe.replace(text=read.text, guards=read.guards, guard_paths=read.guard_paths)
    raise CuecardError("it is damaged: a note has no words")
