"""Forgetting a note, a turn, a chat or a project, everywhere that we hold it."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from cuecard.core import files, locks, paths, project, store
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import strings
from cuecard.core.project import GLOBAL, Project
from cuecard.core.text import gist, one_line
from cuecard.memory import (
    chats,
    copies,
    db,
    evidence,
    history,
    note_index,
    notes,
    registry,
    scoping,
    stage1,
    summary,
    tombstones,
    turn_index,
    versions,
)
from cuecard.memory.chats import Chat
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

ELSEWHERE = (
    "Not touched: anything already uploaded to Supermemory (delete it in its console), and each "
    "host's own transcripts."
)
_SHORTEST_QUOTE = 12


def note(note_id: str, scopes: list[str] | None = None, *, purge: bool = False) -> Note:
    """Remove a note, and hide the turns that said it. `purge` erases them, and its history."""

    def edit(draft: notes.Draft) -> Note:
        removed = {n["id"]: n for n in history.gone(history.read(), draft.notes)} if purge else {}
        if note_id in removed:
            return registry.from_record(removed[note_id])
        found = notes.find(draft, note_id, scopes)
        found = dataclasses.replace(found, turns=list({*found.turns, *_turns_saying(found)}))
        draft.remove(found, "forget")
        return found

    gone = notes.change("forget", edit)
    copies.drop_mentions({gone.id}, [gone.text])
    if purge:
        _erase_turns(set(gone.turns))
        _finish(lambda held: held.get("id") == gone.id, purge=True)
    return gone


def _turns_saying(found: Note) -> list[str]:
    words = gist(found.text)
    known = project.known().get(found.scope)
    tags = None if found.scope == GLOBAL else known.tags if known else [found.scope]
    said = (turn for chat in chats.every(tags) for turn in chat.turns())
    if len(words) < _SHORTEST_QUOTE:
        return []
    return [turn.id for turn in said if words in gist(" ".join([turn.user, *turn.replies]))]


def turn(turn_id: str, tags: list[str] | None = None, *, purge: bool = False) -> None:
    if not evidence.find_chats(turn_id, tags):
        raise CuecardError(f"no stored turn has the id {one_line(turn_id)[:40]!r}")
    _erase_turns({turn_id})
    _forget_notes(lambda held: held.get("turns") == [turn_id], purge=purge)


def _erase_turns(turn_ids: set[str]) -> None:
    with locks.lane("capture"):
        tombstones.add("turn", sorted(turn_ids))
        touched = {chat.path: chat for name in turn_ids for chat in evidence.find_chats(name)}
        for found in touched.values():
            found.keep_only({kept.id for kept in found.turns()} - turn_ids)
        sessions = {found.session for found in touched.values()}
        copies.drop_records(
            lambda record: record.get("session") in sessions, folders=("state/chats",)
        )
        copies.drop_parts(turn_ids)
        copies.drop_mentions(turn_ids, [])
    for extraction in stage1.pending() + stage1.processed():
        if any(turn_ids & set(strings(item.get("turns"))) for item in extraction.items()):
            stage1.erase(extraction)
    _reindex(list(touched.values()))


def turns_before(date: str) -> None:
    """Erase the turns that have outlived the retention period. Notes stay."""
    with locks.lane("capture"):
        changed = []
        for found in chats.every():
            dates = {said.id: said.at for said in found.turns()}
            if old := {name for name, at in dates.items() if at < date}:
                tombstones.add("turn", sorted(old))
                changed.append(found)
                if kept := dates.keys() - old:
                    found.keep_only(kept)
                else:
                    files.remove(found.path)
        copies.drop_records(
            lambda record: "" < record.get("at", "") < date, folders=("state/chats",)
        )
    _reindex(changed)


def chat(name: str, *, purge: bool = False) -> int:
    """Erase a chat and the notes that rest on it alone. Return the number of those notes."""
    store.prepare()
    with locks.lane("capture"):
        found = evidence.find_chats(name)
        session = found[0].session if found else name
        extractions = [e for e in stage1.pending() + stage1.processed() if e.session == session]
        queued = copies.drop_records(lambda record: record.get("session") == session)
        if not (found or extractions or queued or tombstones.Tombstones().since("chat", session)):
            raise CuecardError(f"no stored chat has the id {one_line(name)[:60]!r}")
        tombstones.add("chat", [session])
        turn_ids = {said.id for one in found for said in one.turns()}
        _erase(found, extractions)
        copies.drop_mentions(turn_ids, [])
    links = [f"rollout_summaries/{e['rollout_slug']}.md" for e in extractions]

    def rests_on_it(held: Json) -> bool:
        if turns := set(strings(held.get("turns"))):
            return turns <= turn_ids or (held.get("session") == session and not turn_ids)
        return held.get("session") == session or any(link in held.get("text", "") for link in links)

    return _forget_notes(rests_on_it, purge=purge)


def whole_project(target: Project, *, purge: bool = False) -> tuple[int, int]:
    """Erase a project's chats and notes. Return how many of each."""
    store.prepare()
    tags, scopes = target.tags, target.scopes[1:] or target.tags
    with locks.lane("capture"):
        found = chats.every(tags)
        tombstones.add("project", tags)
        tombstones.add("chat", [one.session for one in found])
        copies.drop_records(lambda record: record.get("project", record.get("scope")) in tags)
        extractions = stage1.pending() + stage1.processed()
        _erase(found, [e for e in extractions if scoping.scope_of_extraction(e.fields) in scopes])
    for tag in tags:
        db.discard(tag)
    names = [scope.removeprefix("name:") for scope in scopes]
    forgotten = _forget_notes(lambda held: held.get("scope") in scopes, purge=purge, names=names)
    return len(found), forgotten


def _erase(found: list[Chat], extractions: list[stage1.Extraction]) -> None:
    for extraction in extractions:
        stage1.erase(extraction)
    for one in found:
        files.remove(one.path)
    _reindex(found)


def _reindex(changed: list[Chat]) -> None:
    tags = {one.tag for one in changed}
    lineages = {tag: [tag] for tag in tags} | {t: p.tags for t, p in project.known().items()}
    for lineage in lineages.values():
        if tags & set(lineage):
            db.discard(lineage[0])
            turn_index.refresh(lineage)


def _forget_notes(
    is_its: Callable[[Json], bool], *, purge: bool, names: list[str] | None = None
) -> int:
    def edit(draft: notes.Draft) -> list[Note]:
        found = [held for held in draft.notes if is_its(held.record())]
        for held in found:
            draft.remove(held, "forget")
        return found

    gone = notes.change("forget", edit, then=lambda: summary.drop_projects(names or []))
    copies.drop_mentions({held.id for held in gone}, [held.text for held in gone])
    _finish(is_its, purge=purge)
    return len(gone)


def _finish(is_its: Callable[[Json], bool], *, purge: bool) -> None:
    """Take the text out of our history of changes, leaving ids as tombstones."""

    def bare(record: Json) -> Json:
        erased = [side for side in ("new", "old") if record[side] and is_its(record[side])]
        ids = {
            side: {key: record[side].get(key) for key in ("id", "scope", "turns")}
            for side in erased
        }
        return {**record, **ids, "quote": ""} if erased else record

    with locks.lane("notes"):
        files.write_records(history.path(), [bare(record) for record in history.read()])
        if os.path.exists(paths.store("raw_memories.md")):
            stage1.write_overview()
        files.remove(paths.store("phase2_workspace_diff.md"))
        if purge:
            versions.erase_history()
        else:
            versions.commit("Forget")
    db.discard(note_index.NAME)
    note_index.refresh()
