"""Forgetting a note, and erasing a turn, a chat or a project everywhere that we hold it.

An erasure is first worked out, so that the user can be told what goes with it, and then done.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.text import count, gist, one_line, unique
from cuecard.chats import chat_files, live_chats, spool, tombstones, turn_marks
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.learn import backlog
from cuecard.learn.ledger import lines
from cuecard.model.changes import Change
from cuecard.model.erasures import Erasure
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import drafts, history, notebook, stage1
from cuecard.notes.drafts import Draft
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall.given import given_erasing
from cuecard.recall.handoff import commits
from cuecard.search import terms
from cuecard.store import locks, root
from cuecard.userdata import erasers
from cuecard.userdata.sync import traces

ELSEWHERE = (
    "Not touched: anything already uploaded to Supermemory (delete it in its console), and each "
    "host's own transcripts."
)
_SHORTEST_QUOTE = 12  # Shorter words are in turns that have nothing to do with the note.


def notes(ids: list[str], scopes: list[str] | None = None) -> str:
    """Remove notes, and hide the sentences that said them. Return the batch, for `undo`."""
    batch, _ = picked_notes(lambda draft: [draft.find(name, scopes) for name in unique(ids)])
    return batch


def picked_notes(pick: Callable[[Draft], list[Note]]) -> tuple[str, list[Note]]:
    """Forget those that `pick` finds in the file as it then is. Return the batch, and them."""

    def remove(draft: Draft) -> tuple[str, list[Note]]:
        found = with_every_turn(pick(draft))
        for note in found:
            draft.remove(note, Change(op="forget"))
        return draft.batch, found

    batch, gone = notebook.change("forget", remove)
    turns = {turn_id for note in gone for turn_id in note.turns}
    erasers.take_back(Erasure(notes={note.id for note in gone}, removed=gone, hidden_turns=turns))
    return batch, gone


def pitfall(name: str, project: Project) -> None:
    pitfall_keeping.forget(name, project)
    given_erasing.erase(Erasure(notes={name}))  # Its line has its id, as a note's does.


def with_every_turn(notes: list[Note]) -> list[Note]:
    """A note names only a few of the turns that the ledger counts, or that hold its words."""
    turns = {note.id: list(note.turns) for note in notes}
    for line in lines.read(lines.tags()):
        if line.id in turns:
            turns[line.id] += [telling.turn for telling in line.tellings]
    for scope in {note.scope for note in notes}:
        quotes = {note.id: gist(note.text) for note in notes if note.scope == scope}
        for note_id, turn_id in _sayings(quotes, scope):
            turns[note_id].append(turn_id)
    return [note.replace(turns=unique(turns[note.id])) for note in notes]


def _sayings(quotes: dict[str, str], scope: str) -> Iterator[tuple[str, str]]:
    """Yield a quote's name with each turn that holds it. Each chat is read once for them all."""
    signs = {name: _signs(words) for name, words in quotes.items() if len(words) >= _SHORTEST_QUOTE}
    tags = None if scope == GLOBAL else projects.known().get(scope, Project(tag=scope)).tags
    for path in chat_files.paths_of(tags) if signs else []:
        stored = files.read_bytes(path).lower()
        likely = [name for name in signs if all(sign in stored for sign in signs[name])]
        for turn in chat_files.at(path).turns() if likely else []:
            said = gist(" ".join([turn.user, *turn.replies, *commits.subjects(turn)]))
            yield from ((name, turn.id) for name in likely if quotes[name] in said)


def _signs(words: str) -> list[bytes]:
    """Return words by which most files can be passed over unparsed, the rarer long ones first."""
    plain = [word.encode() for word in unique(terms.words(words)) if word.isascii()]
    return sorted(plain, key=len, reverse=True)


def of_notes(ids: list[str]) -> Erasure:
    """Plan to erase notes, be they forgotten already, and the turns that said them."""
    live = notebook.load()
    known = {removal.note.id: removal.note for removal in history.gone(history.read(), live)}
    known |= {note.id: note for note in with_every_turn([one for one in live if one.id in ids])}
    for name in ids:
        if name not in known:
            raise drafts.unknown(name)
    erasure = of_any_turns({turn for name in ids for turn in known[name].turns})
    return erasure.replace(notes=set(ids), removed=[known[name] for name in ids])


def of_turns(ids: list[str], tags: list[str] | None = None) -> Erasure:
    for name in ids:
        if not chat_files.find(name, tags):
            raise CuecardError(f"no stored turn has the id {one_line(name)[:40]!r}")
    return of_any_turns(set(ids)).replace(takes_resting_notes=True)


def of_any_turns(ids: set[str]) -> Erasure:
    holders = [holder for name in ids for holder in chat_files.find(name)]
    return Erasure(
        turns=ids,
        chat_files=unique(holder.path for holder in holders),
        touched_sessions={holder.session for holder in holders},
        turns_beside={turn_id for holder in holders for turn_id in holder.raw_lines_by_id()},
    )


def of_chat(name: str) -> Erasure:
    """Plan to erase a chat, and the notes that rest on it alone."""
    found = chat_files.find(name)
    session = found[0].session if found else name
    found = chat_files.find(session) or found
    links = [extraction.link for extraction in stage1.every() if extraction.session == session]
    shared = of_any_turns(turn_marks.stored_elsewhere(session))
    if not (found or links or shared.turns or _is_known(session)):
        raise CuecardError(f"no stored chat has the id {one_line(name)[:60]!r}")
    return shared.replace(
        sessions={session},
        links=links,
        takes_resting_notes=True,
        chat_files=[stored.path for stored in found] + shared.chat_files,
        turns={turn.id for stored in found for turn in stored.turns()} | shared.turns,
    )


def _is_known(session: str) -> bool:
    """Say whether a chat with no stored turn is running, queued, elsewhere or erased."""
    held = [*live_chats.every().values(), *map(spool.read, spool.waiting() + spool.failed())]
    is_elsewhere = any(session in found.sessions for found in traces.every())
    return (
        is_elsewhere
        or any(one.session == session for one in held)
        or bool(Tombstones().since("chat", session))
    )


def of_project(project: Project) -> Erasure:
    """Plan to erase a project, but not what it adopted from one that is still in use."""
    scopes = {project.tag, *project.unshared_scopes}
    found = chat_files.every([tag for tag in project.tags if tag in scopes])
    others = set(chat_files.paths_of()) - {stored.path for stored in found}
    # A chat may have moved on to another project, and keeps its turns there.
    elsewhere = set(map(os.path.basename, others))
    whole = [stored for stored in found if os.path.basename(stored.path) not in elsewhere]
    return Erasure(
        projects=scopes,
        sessions={stored.session for stored in whole},
        turns_beside={turn_id for stored in found for turn_id in stored.raw_lines_by_id()},
        chat_files=[stored.path for stored in found],
    )


def notes_going_with(erasure: Erasure) -> list[Note]:
    return list(filter(erasure.takes_note, notebook.load()))


def size_of(erasure: Erasure) -> str:
    # Those that were forgotten before are still in the history, until they are purged.
    going = erasure.notes | {note.id for note in notes_going_with(erasure)}
    notes = count(len(going), "note")
    if erasure.sessions and erasure.touched_sessions:
        others = count(len(erasure.touched_sessions), "other chat")
        return f"1 chat, the turns that it shares with {others}, and {notes}"
    if erasure.sessions or erasure.projects:
        return f"{count(len(erasure.chat_files), 'chat')} and {notes}"
    return f"{count(len(erasure.turns), 'turn')} and {notes}"


def sizes_of_all() -> list[str]:
    """Name each project that has chats or notes, with how many."""
    try:
        notes = Counter(note.scope for note in notebook.load())
    except CuecardError:
        notes = Counter()  # A damaged store can still be deleted.
    known = projects.known()
    sizes = []
    for scope in unique([*chat_files.tags(), *notes]):
        name = known[scope].name if scope in known else scope
        chats = count(len(chat_files.paths_of([scope])), "chat")
        sizes.append(f"{name}: {chats} and {count(notes[scope], 'note')}")
    return sizes


def erase(plan: Callable[[], Erasure], *, purge: bool = False) -> Erasure:
    """Plan again under the lock, as a turn may have been stored since the user was asked."""
    root.prepare()
    with locks.lane("capture"):
        turn_marks.fill_once()
        erasure = plan().replace(purge=purge)
        tombstones.add("project", erasure.projects)
        tombstones.add("chat", erasure.sessions)
        tombstones.add("turn", erasure.turns if erasure.touched_sessions else set())
        erasers.erase(erasure)
    backlog.recount_later()
    return erasure


def turns_before(date: str) -> None:
    """Erase the turns that have outlived the retention period. Notes stay.

    They get no tombstone: if the clock was wrong, `import` can bring them back.
    """
    erasure = Erasure(before=date)
    with locks.lane("capture"):
        for stored in chat_files.every():
            if old := {said.id for said in stored.turns() if said.at < date}:
                erasure.turns |= old
                erasure.chat_files.append(stored.path)
        erasers.expire(erasure)
    backlog.recount_later()
