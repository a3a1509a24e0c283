"""Finding what an id stands for: a note, a line of the team's or the ledger's, a pitfall or a chat.

Given a project, nothing of another is found, not even the chat that a global note came from.
"""

from __future__ import annotations

from typing import Literal

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.chats import chat_files, tool_runs
from cuecard.chats.chat_files import Chat
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.hosts import resuming
from cuecard.hosts.resuming import Resume
from cuecard.learn.ledger import book, lines
from cuecard.model.notes import Note
from cuecard.model.turns import Turn
from cuecard.notes import form, history
from cuecard.notes.citations import marks
from cuecard.notes.drafts import Draft
from cuecard.notes.index import note_index
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall import evidence, searching
from cuecard.team import reading


class ShownTurn(Record):
    id: str
    date: str
    branch: str
    user: str
    steps: list[str]
    replies: list[str]
    rewound: bool


class ShownChat(Record):
    session: str
    host: str
    scope: str
    workspace: str
    length: int  # In turns, of which only some may be shown.
    turns: list[ShownTurn]
    resume: Resume

    def only(self, ids: list[str]) -> ShownChat:
        return self.replace(turns=[turn for turn in self.turns if turn.id in ids])


class Found(Record):
    kind: Literal["note", "team", "remark", "pitfall", "turn", "chat"]
    id: str
    note: Note | None = None
    remark: Json | None = None
    pitfall: Json | None = None
    chat: ShownChat | None = None  # Or the one that it came from.

    def to_json(self) -> Json:
        parts = {
            "note": self.note and {**self.note.public(), "missing": self.note.missing},
            "remark": self.remark,
            "pitfall": self.pitfall,
            "chat": self.chat and self.chat.to_json(),
        }
        held = {name: part for name, part in parts.items() if part}
        return {"kind": self.kind, "id": self.id, **held}


def find(name: str, project: Project | None) -> Found | None:
    """Look in one project, or else in all. A chat that is found has all its turns."""
    finders = (_note, _team_line, _pitfall, _turn_or_chat, _remark)
    return next(filter(None, (finder(name, project) for finder in finders)), None)


def was_note(name: str) -> bool:
    return any(change.old and change.old.id == name for change in history.read(holding=name))


def _searched(project: Project | None) -> list[Project]:
    if project:
        return [project]
    with_chats = {one.tag: one for one in searching.every_project()}
    return list((with_chats | projects.known()).values())


def _note(name: str, project: Project | None) -> Found | None:
    note = Draft().get(name)
    if not note or (project and note.scope not in project.scopes):
        return None
    shown = form.masked(note).replace(missing=marks.read().of(note.id, note.text))
    chat = _chat_with([note.session, *note.turns], project)
    return Found(kind="note", id=name, note=shown, chat=chat)


def _team_line(name: str, project: Project | None) -> Found | None:
    if not name.startswith(reading.ID_START):
        return None
    roots = unique(one.root for one in _searched(project))
    line = next((line for root in roots for line in reading.read(root) if line.id == name), None)
    return Found(kind="team", id=name, note=form.masked(line)) if line else None


def _remark(name: str, project: Project | None) -> Found | None:
    """Find a line of the ledger that has yet to become a rule."""
    for one in _searched(project):
        line = next((line for line in lines.read(one.tags) if line.id == name), None)
        if line and not line.had_note:
            chat = _chat_with([telling.session for telling in line.tellings], project)
            return Found(kind="remark", id=name, remark=book.read(one).shown(line), chat=chat)
    return None


def _pitfall(name: str, project: Project | None) -> Found | None:
    if not pitfall_keeping.is_id(name):
        return None
    for one in _searched(project):
        for pitfall in pitfall_keeping.gather(one, pitfall_keeping.chats_of(one)):
            if pitfall.id == name:
                shown = pitfall.shown()
                chat = _chat_with([shown["turn"]], one)
                return Found(kind="pitfall", id=name, pitfall=shown, chat=chat)
    return None


def _turn_or_chat(name: str, project: Project | None) -> Found | None:
    if not (chat := _chat_with([name], project)):
        return None
    if chat.session == name:
        return Found(kind="chat", id=name, chat=chat)
    if chat.only([name]).turns:
        return Found(kind="turn", id=name, chat=chat)
    return None


def _chat_with(names: list[str], project: Project | None) -> ShownChat | None:
    """Return the first chat that has one of these as its id, or as a turn's."""
    for name in unique(names):
        found = chat_files.find(name, project.tags if project else None)
        # A move, or a sync tool, may have left one chat in two files.
        parts = [part for part in found if part.session == found[0].session]
        turns = {turn.id: turn for part in parts for turn in _visible_turns(part)}
        if turns:
            return _shown_chat(parts[0], list(turns.values()))
    return None


def _visible_turns(chat: Chat) -> list[Turn]:
    gone = Tombstones()  # A backup may have put a file back, which the worker is yet to see.
    kept = [turn for turn in chat.turns() if gone.allow(chat.tag, chat.session, turn)]
    # A trace is cut short, so it could hold part of a run that is hidden.
    kept = [turn.replace(trace=[]) if turn.runs else turn for turn in kept]
    return evidence.visible(kept, note_index.hidden())


def _shown_chat(chat: Chat, turns: list[Turn]) -> ShownChat:
    return ShownChat(
        session=chat.session,
        host=chat.host,
        scope=chat.tag,
        workspace=chat.workspace,
        length=len(turns),
        turns=list(map(_shown_turn, turns)),
        resume=resuming.of_chat(chat.host, chat.session, chat.workspace),
    )


def _shown_turn(turn: Turn) -> ShownTurn:
    return ShownTurn(
        id=turn.id,
        date=turn.at,
        branch=turn.branch,
        user=turn.user,
        steps=[tool_runs.describe(run) for run in turn.runs] or turn.trace,
        replies=turn.replies,
        rewound=turn.is_rewound,
    )
