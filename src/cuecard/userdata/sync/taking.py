"""Taking in another machine's snapshot: first what it erased, then what it has."""

from __future__ import annotations

from cuecard.base import clock
from cuecard.base.text import unique
from cuecard.chats import chat_files, tombstones
from cuecard.chats.tombstones import Tombstone, Tombstones
from cuecard.config import identity, projects
from cuecard.config.projects import Registry
from cuecard.learn.ledger import book, lines, upkeep
from cuecard.learn.ledger.lines import Line
from cuecard.model.erasures import Erasure
from cuecard.notes import history, stage1, versions
from cuecard.pitfalls import pitfall_keeping, verdicts
from cuecard.recall.handoff import state_keeping
from cuecard.store import locks
from cuecard.userdata import forget, restore
from cuecard.userdata.sync import erasing, lineage, note_merge, snapshots, traces
from cuecard.userdata.sync.bounds import Bounds
from cuecard.userdata.sync.snapshots import Snapshot


def erasures(theirs: Snapshot, honoured: list[str], *, is_first: bool) -> list[str]:
    """Honour their tombstones that are not `honoured` yet, and return those."""
    done = set(honoured)
    new = [one for one in theirs.stones if one.kind in snapshots.STONE_KINDS and one.id not in done]
    note_merge.take_erasures(theirs.notes)
    plan = _plan(new) if any(one.kind in ("chat", "turn") for one in new) else Erasure()
    if plan.sessions or plan.turns:
        forget.erase(lambda: _plan(new))
    purges = {one.id for one in new if one.kind == erasing.PURGE}
    purges -= {one.id for one in tombstones.read(holding=erasing.PURGE)}
    # A purge from before this machine took part is no reason to drop its history.
    if purges and (not is_first or plan.chat_files or _has_held_erased(theirs)):
        versions.erase(Erasure(purge=True))
    with locks.lane("capture"):
        tombstones.merge([one.replace(at=clock.iso()) for one in new])
    if any(one.kind == "pitfall" for one in new):
        for project in projects.known().values():
            pitfall_keeping.catch_up(project)
    return [one.id for one in new]


def _has_held_erased(theirs: Snapshot) -> bool:
    erased = {name for name, version in theirs.notes.versions.items() if version.erasures}
    return any(change.old and change.old.id in erased for change in history.read())


def _plan(stones: list[Tombstone]) -> Erasure:
    """A tombstone is a hash, so it is held against every id that is known here."""
    hashes = {(one.kind, one.id) for one in stones}
    chats = chat_files.every()
    extractions = stage1.every()
    tellings = [one for line in lines.read(lines.tags()) for one in line.tellings + line.exceptions]
    sessions = {chat.session for chat in chats} | {one.session for one in tellings}
    sessions.update(one.session for one in extractions)
    turns = {one.turn for one in tellings}
    for found in traces.every():
        sessions |= found.sessions
        turns |= found.turns
    if any(kind == "turn" for kind, _ in hashes):
        turns.update(name for chat in chats for name in chat.raw_lines_by_id())
    sessions = {name for name in sessions if ("chat", tombstones.id_of(name)) in hashes}
    turns = {name for name in turns if ("turn", tombstones.id_of(name)) in hashes}
    erasure = forget.of_any_turns(turns)
    whole = [chat for chat in chats if chat.session in sessions]
    return erasure.replace(
        sessions=sessions,
        turns=turns | {turn.id for chat in whole for turn in chat.turns()},
        chat_files=unique([*erasure.chat_files, *(chat.path for chat in whole)]),
    )


def contents(machine: str, theirs: Snapshot, bounds: Bounds, oldest: str) -> int:
    """Return how many notes changed. Quotes and turns from before `oldest` have expired here."""
    theirs = snapshots.redacted(theirs)
    former = {
        tag: old for tag, old in theirs.former.items() if all(map(bounds.may_enter, [tag, *old]))
    }
    if former.keys() - projects.read_registry().former.keys():
        identity.add_former(Registry(former=former))
    changes = note_merge.merge(theirs.notes, bounds.may_enter, "sync")
    _take_ledger(
        [line for line in theirs.ledger if bounds.may_enter(line.scope)],
        oldest,
        {change.new.id for change in changes if change.new},
    )
    verdicts.add([v for v in theirs.verdicts if bounds.may_enter(v.project) and v.at >= oldest])
    with locks.lane("capture"):
        theirs = snapshots.without_erased(theirs)  # The user may have erased something meanwhile.
        gone = Tombstones()
        grown = set()
        for chat in theirs.chats if bounds.sends_chats else []:
            turns = [turn for turn in chat.turns if turn.at >= oldest]
            tag = chat.header.project
            if tag and bounds.may_enter(tag) and restore.add_turns(chat.header, turns, gone):
                grown.add(tag)
        for project in map(book.project_of, grown):
            state_keeping.catch_up(project)
            pitfall_keeping.catch_up(project)
        wanted = {tag: one for tag, one in theirs.traces.items() if bounds.may_enter(tag)}
        traces.replace(
            machine, {tag: one.without(set(), set(), oldest) for tag, one in wanted.items()}
        )
    return len(changes)


def _take_ledger(theirs: list[Line], oldest: str, reworded: set[str]) -> None:
    """A remark that was heard once on each of two machines now becomes a rule."""
    for telling in (one for line in theirs for one in line.tellings + line.exceptions):
        if telling.at < oldest:
            telling.quote = ""
    for tag in {line.scope for line in theirs if line.scope}:
        with locks.lane("notes"):
            known = lineage.read()
            before = lines.read([tag])
            upkeep.take(tag, [line for line in theirs if not known.of(line.id).is_erased])
            after = [one for one in lines.read([tag]) if known.of(one.id).op != lineage.REVERSED]
            for line in after:
                line.had_note &= known.of(line.id).op != lineage.LAPSED
            lines.save([tag], after)
        if after != before or any(line.id in reworded for line in after):
            book.change(book.project_of(tag), history.UPGRADE, lambda _: None)
