"""Reading stored chats for people and agents, less what was forgotten."""

from __future__ import annotations

from cuecard.base.jsontext import Json, as_dict
from cuecard.base.record import Record
from cuecard.base.redact import redact_stored
from cuecard.base.text import clip
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.model.turns import Turn
from cuecard.notes import drafts, form, history, sayings, stage1
from cuecard.notes.index import note_index
from cuecard.store import redaction_mark


class Witness(Record):
    """A turn that a note rests on."""

    id: str
    session: str
    host: str
    date: str
    user: str


class Provenance(Record):
    """A note, the words and chat that it came from, and its history."""

    note: Note
    removed: bool
    quote: str = ""
    evidence: list[Witness] = []
    replaced: list[str] = []
    history: list[Change] = []

    def to_json(self) -> Json:
        shown = super().to_json()
        shown["history"] = [{"at": c.at, "op": c.op, "by": c.by} for c in self.history]
        return {**shown.pop("note"), "session": self.note.session, **shown}


def redacted_turns(chat: Chat) -> list[Turn]:
    return _redacted(chat.turns())


def _redacted(turns: list[Turn]) -> list[Turn]:
    if not redaction_mark.is_behind():
        return turns
    return [Turn.from_json(as_dict(redact_stored(turn.to_json()))) for turn in turns]


def visible_turns(chat: Chat) -> list[Turn]:
    return visible(chat.turns(), note_index.hidden())


def visible(turns: list[Turn], hidden: sayings.Hidden) -> list[Turn]:
    left = (sayings.turn_without(turn, hidden.get(turn.id, [])) for turn in _redacted(turns))
    return [turn for turn in left if turn]


def why(note_id: str, notes: list[Note]) -> Provenance:
    def is_it(note: Note | None) -> bool:
        return bool(note and note.id == note_id)

    changes = [one for one in history.read(holding=note_id) if is_it(one.new) or is_it(one.old)]
    changes = [Change.from_json(as_dict(redact_stored(one.to_json()))) for one in changes]
    live = next(filter(is_it, notes), None)
    note = live
    if not note and changes:
        note = changes[-1].old or changes[-1].new
    if not note:
        raise drafts.unknown(note_id)
    if not note.session:
        linked = (found.session for found in stage1.processed() if found.link in note.text)
        note = note.replace(session=next(linked, ""))
    found = Provenance(
        note=form.masked(note).replace(lines=[]),
        removed=not live,
        evidence=_witnesses(note),
        history=changes,
    )
    for change in changes:
        if is_it(change.new):
            found.quote = change.quote or found.quote
            if change.old and change.old.text:
                found.replaced.append(change.old.text)
    return found


def _witnesses(note: Note) -> list[Witness]:
    holders = {chat.path: chat for name in note.turns for chat in chat_files.find(name)}
    found = []
    for chat in holders.values():
        for turn in visible_turns(chat):
            if turn.id in note.turns:
                said = clip(turn.user, 600)
                found.append(
                    Witness(
                        id=turn.id, session=chat.session, host=chat.host, date=turn.at, user=said
                    )
                )
    return found
