"""Forgetting a note, a turn, a chat or a project, everywhere that we hold it."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.text import gist, one_line, unique
from cuecard.chats import chat_files, live_chats, spool, tombstones
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model import GLOBAL, Change, Erasure
from cuecard.notes import history, notebook, stage1
from cuecard.store import locks, root
from cuecard.userdata import erasers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model import Note
    from cuecard.notes.drafts import Draft


ELSEWHERE = (
    "Not touched: anything already uploaded to Supermemory (delete it in its console), and each "
    "host's own transcripts."
)
_SHORTEST_QUOTE = 12  # Shorter words are in turns that have nothing to do with the note.


def notes(ids: list[str], scopes: list[str] | None = None, *, purge: bool = False) -> None:
    """Remove notes, and hide the turns that said them. `purge` erases those, and the history."""

    def remove(draft: Draft, note_id: str) -> Note:
        if purge:
            for removal in history.gone(history.read(), draft.notes):
                if removal.note.id == note_id:
                    return removal.note
        found = draft.find(note_id, scopes)
        found = found.replace(turns=unique(found.turns + _turns_saying(found)))
        draft.remove(found, Change(op="forget"))
        return found

    gone = notebook.change("forget", lambda draft: [remove(draft, name) for name in unique(ids)])
    erasure = Erasure(notes=set(ids), texts=unique(note.text for note in gone), purge=purge)
    erasure.hidden_turns = {turn_id for note in gone for turn_id in note.turns}
    if purge:
        _erase_turns(erasure, erasure.hidden_turns)
    else:
        erasers.take_back(erasure)


def _turns_saying(found: Note) -> list[str]:
    words = gist(found.text)
    if len(words) < _SHORTEST_QUOTE:
        return []
    tags = None
    if found.scope != GLOBAL:
        tags = projects.known().get(found.scope, Project(tag=found.scope)).tags
    saying = []
    for stored in chat_files.every(tags):
        saying += [
            said.id
            for said in stored.turns()
            if words in gist(" ".join([said.user, *said.replies]))
        ]
    return saying


def require_turn(turn_id: str, tags: list[str] | None = None) -> None:
    if not chat_files.find(turn_id, tags):
        raise CuecardError(f"no stored turn has the id {one_line(turn_id)[:40]!r}")


def turn(turn_id: str, tags: list[str] | None = None, *, purge: bool = False) -> None:
    require_turn(turn_id, tags)
    _erase_turns(Erasure(takes_resting_notes=True, purge=purge), {turn_id})


def _erase_turns(erasure: Erasure, turn_ids: set[str]) -> None:
    with locks.lane("capture"):
        tombstones.add("turn", turn_ids)
        holders = [holder for name in turn_ids for holder in chat_files.find(name)]
        erasure.turns = turn_ids
        erasure.chat_files = unique(holder.path for holder in holders)
        erasure.touched_sessions = {holder.session for holder in holders}
        erasers.erase(erasure)


def turns_before(date: str) -> None:
    """Erase the turns that have outlived the retention period. Notes stay."""
    erasure = Erasure(before=date)
    with locks.lane("capture"):
        for stored in chat_files.every():
            if old := {said.id for said in stored.turns() if said.at < date}:
                erasure.turns |= old
                erasure.chat_files.append(stored.path)
        tombstones.add("turn", erasure.turns)
        erasers.expire(erasure)


def chat(name: str, *, purge: bool = False) -> int:
    """Erase a chat and the notes that rest on it alone. Return the number of those notes."""
    root.prepare()
    with locks.lane("capture"):
        found = chat_files.find(name)
        session = found[0].session if found else name
        links = [extraction.link for extraction in stage1.every() if extraction.session == session]
        if not (found or links or _is_known(session)):
            raise CuecardError(f"no stored chat has the id {one_line(name)[:60]!r}")
        tombstones.add("chat", [session])
        erasure = Erasure(sessions={session}, links=links, takes_resting_notes=True, purge=purge)
        for stored in found:
            erasure.chat_files.append(stored.path)
            erasure.turns.update(said.id for said in stored.turns())
        erasers.erase(erasure)
    return len(erasure.notes)


def _is_known(session: str) -> bool:
    """Say whether a chat with no stored turn is running, is queued, or was erased before."""
    held = [*live_chats.every().values(), *map(spool.read, spool.waiting() + spool.failed())]
    return any(one.session == session for one in held) or bool(Tombstones().since("chat", session))


def whole_project(project: Project, *, purge: bool = False) -> tuple[int, int]:
    """Erase a project's chats and notes. Return how many of each."""
    root.prepare()
    with locks.lane("capture"):
        found = chat_files.every(project.tags)
        erasure = Erasure(
            projects={*project.tags, *project.own_scopes},
            sessions={stored.session for stored in found},
            chat_files=[stored.path for stored in found],
            purge=purge,
        )
        tombstones.add("project", project.tags)
        tombstones.add("chat", erasure.sessions)
        erasers.erase(erasure)
    return len(found), len(erasure.notes)
