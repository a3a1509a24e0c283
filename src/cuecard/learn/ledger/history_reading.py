"""Hearing a project's past chats in one go, outside the daily cap."""

from __future__ import annotations

import os

from cuecard import hosts
from cuecard.base import files, record_files
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.chats import chat_files
from cuecard.config import policy
from cuecard.config.settings import Settings
from cuecard.learn import backlog, models, readers, schedule
from cuecard.learn.backlog import Piece
from cuecard.learn.ledger import book, hearing, prompt
from cuecard.learn.ledger.lines import Line
from cuecard.learn.models import Model, Run, Waiting
from cuecard.notes.index import note_index
from cuecard.store import layout

_AGENTS_ROOM = 19_000  # Hosts cut a command's output at about 30,000 characters.


class Share(Record):
    """One project's prompts that go to one model, or that wait for the same reason."""

    pieces: list[Piece]
    model: Model | None = None
    why_not: str = ""

    @property
    def calls(self) -> int:
        return len(hearing.calls_for(self.pieces, self.model.room)) if self.model else 0


def stored(tags: list[str] | None) -> list[Piece]:
    hidden = note_index.hidden()
    chats = map(chat_files.at, chat_files.paths_of(tags))
    return backlog.unheard([piece for chat in chats for piece in backlog.pieces_of(chat, hidden)])


def shares(pieces: list[Piece], stand_in: str = "") -> list[Share]:
    """`stand_in` is the host that the user lets read the chats of those with no usable CLI."""
    found: dict[tuple[str, ...], Share] = {}
    for group in backlog.grouped(pieces):
        chat = group[0].chat
        share = Share(pieces=[])
        try:
            share.model = _model_for(group[0], stand_in)
        except Waiting as reason:
            share.why_not = str(reason)
        # Worktrees of a project, and hosts that share an endpoint, fill the same calls.
        goal = (
            (share.model.account, share.model.mark) if share.model else (chat.host, share.why_not)
        )
        found.setdefault((chat.tag, *goal, _pinned_in(share)), share).pieces += group
    return list(found.values())


def _pinned_in(share: Share) -> str:
    """A host's CLI goes by the settings of the folder that a chat ran in."""
    return share.model.workspace if share.model else ""


def lacks_cli(share: Share) -> bool:
    host = share.pieces[0].chat.host
    return not share.model and not (host in hosts.NAMES and hosts.load(host).model)


def _model_for(piece: Piece, stand_in: str) -> Model:
    chat = piece.chat
    if stand_in and lacks_cli(Share(pieces=[piece])):
        return models.choose(chat.workspace, stand_in, readers.OWN_HOST, attended=True)
    return models.choose(chat.workspace, chat.host, piece.turn.learn, attended=True)


def hear(run: Run, planned: list[Share]) -> None:
    with schedule.learning_round(run):
        for share in planned:
            try:
                if share.model and not run.should_give_up:
                    hearing.hear_all(run, share.model, share.pieces)
            except Waiting as reason:
                run.waiting.append(str(reason))


class _Handed(Record):
    """What the agent in a chat was last shown, so that its answer can be checked."""

    chats: list[str] = []
    turns: list[str] = []
    lines: list[str] = []


def hand_to_agent(pieces: list[Piece]) -> str:
    """Return the next request, for the agent in the chat to answer."""
    own = [piece for piece in pieces if piece.chat.tag == pieces[0].chat.tag]
    for workspace in {piece.chat.workspace for piece in own}:
        policy.for_workspace(workspace).may_learn_with("").require()
    room = min(Settings().call_chars, _AGENTS_ROOM)
    call = hearing.calls_for(own, room)[0]
    shown, text = hearing.request(call, room)
    handed = _Handed(
        chats=list({piece.chat.path for piece in call.batch}),
        turns=[piece.turn.id for piece in call.batch],
        lines=[line.id for line in shown],
    )
    record_files.write(layout.AGENT_READING.path(), handed)
    return f"{prompt.INSTRUCTIONS}\n\n{redact(text)}"


def take_from_agent(answer: str) -> str:
    handed = record_files.read(_Handed, layout.AGENT_READING.path())
    hidden = note_index.hidden()
    chats = map(chat_files.at, filter(os.path.exists, handed.chats))
    pieces = {piece.turn.id: piece for chat in chats for piece in backlog.pieces_of(chat, hidden)}
    if not handed.turns or not pieces.keys() >= set(handed.turns):
        raise CuecardError(
            "no request waits for this answer: run `cuecard learn --ask-agent --yes`"
        )
    batch = [pieces[name] for name in handed.turns]
    ledger = book.read(book.project_of(batch[0].chat.tag))
    shown = [ledger.lines.get(name, Line()) for name in handed.lines]
    outcome = hearing.take(answer, shown, batch)
    files.remove(layout.AGENT_READING.path())
    return outcome
