"""Stage 1: a model reads new turns, and code keeps what the turns bear out."""

from __future__ import annotations

from collections.abc import Iterator

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, dicts, first_str
from cuecard.base.redact import clean
from cuecard.base.text import count
from cuecard.chats import bookmarks
from cuecard.chats.chat_files import Chat
from cuecard.chats.tombstones import Tombstones
from cuecard.config import projects
from cuecard.learn import (
    answers,
    backlog,
    cadence,
    clashes,
    items,
    models,
    pitfall_answers,
    pitfall_questions,
    prompts,
)
from cuecard.learn.answers import BadAnswer, TooLong
from cuecard.learn.backlog import Piece
from cuecard.learn.ledger import hearing
from cuecard.learn.models import Model, Run
from cuecard.model.changes import Item
from cuecard.notes import sayings, stage1
from cuecard.notes.index import note_index
from cuecard.notes.stage1 import Extraction
from cuecard.recall.handoff import readings, state_keeping
from cuecard.recall.handoff.readings import Background
from cuecard.search import terms
from cuecard.store import locks, log

_OUTCOMES = ("success", "partial", "fail", "uncertain")
_CHARS_PER_CHAT = 2000  # Each has a summary, so many short ones would make the answer too long.
_ON_TOPIC = 0.2  # The share of a summary's words that its chat must hold.


def read_all(run: Run, pieces: list[Piece], *, with_facts: bool = True) -> None:
    """Listen for the ledger, and then extract facts and fixes."""
    for group in backlog.grouped(pieces):
        chat = group[0].chat
        try:
            mark = group[0].turn.learn
            model = models.choose(chat.workspace, chat.host, mark, attended=bool(run.tell))
            if hearing.hear_all(run, model, group) and with_facts:
                _read_group(run, model, group)
                if not run.errors:
                    clashes.compare_if_due(run, model, projects.find(chat.workspace))
        except models.OutOfCalls:
            raise
        except models.Waiting as reason:
            run.waiting.append(str(reason))
        if run.should_give_up:
            return


def _read_group(run: Run, model: Model, left: list[Piece]) -> None:
    while left:
        batch = next(_batches(left, pitfall_questions.room_for_turns(left, model.room)))
        try:
            if not _try(run, model, batch):
                return
        except TooLong:
            continue
        read = set(map(id, batch))
        left = [piece for piece in left if id(piece) not in read]


def _batches(pieces: list[Piece], room: int) -> Iterator[list[Piece]]:
    """Fill calls in order. A chat that has failed goes last and alone, so it holds up no other."""
    failures = {path: backlog.progress(path).failures for path in {p.chat.path for p in pieces}}
    batch: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: failures[piece.chat.path]):
        grown = [*batch, piece]
        most_chats = 1 if failures[piece.chat.path] else room // _CHARS_PER_CHAT
        is_crowded = len({held.chat.path for held in grown}) > most_chats
        if batch and (is_crowded or sum(len(held.text) + 20 for held in grown) > room):
            yield batch
            batch = []
        batch.append(piece)
    yield batch


def _try(run: Run, model: Model, batch: list[Piece]) -> bool:
    chats = list({piece.chat.path: piece.chat for piece in batch}.values())
    backgrounds = readings.backgrounds(chats, model.mark)
    asked = pitfall_questions.about(batch, model.room)
    text = _shown(asked.taken_from(batch), chats, backgrounds) + asked.text
    schema = asked.added_to(_schema(len(batch), len(chats)))
    try:
        said = model.ask(run, prompts.EXTRACT + asked.instructions, text, schema)
        answer = answers.object_with("items", said)
        if any(item.get("text") == "..." for item in answer["items"]):
            raise BadAnswer("the model's answer only repeats the form that it was shown")
    except (models.Waiting, TooLong):
        raise
    except CuecardError as error:
        run.errors.append(error)
        for chat in chats:
            backlog.mark_failed(chat)
            cadence.record(
                chat.session, "invalid-json" if isinstance(error, BadAnswer) else "failed"
            )
            log.write("extract", f"failed session={chat.session} {error}")
        return False
    pitfall_answers.keep(asked, answer)
    kept = [item for raw in answer["items"] if (item := items.borne_out(raw, batch))]
    for number, chat in enumerate(chats, 1):
        about = (
            c for c in dicts(answer.get("chats")) if answers.numbers(c.get("chat")) == [number]
        )
        pieces = [piece for piece in batch if piece.chat is chat]
        own = [item for item in kept if item.session == chat.session]
        run.done.append(_save(pieces, model.mark, next(about, {}), backgrounds[number - 1], own))
    return True


def _shown(batch: list[Piece], chats: list[Chat], backgrounds: list[Background]) -> str:
    lines = []
    for number, piece in enumerate(batch, 1):
        if number == 1 or piece.chat is not batch[number - 2].chat:
            place = chats.index(piece.chat)
            lines.append(f"=== Chat {place + 1}, {piece.turn.at[:10]} ===")
            lines += filter(None, [backgrounds[place].line])
        lines.append(f"--- Turn {number} ---\n{piece.text}")
    return "\n".join(lines)


def _schema(turns: int, chats: int) -> Json:
    words = {"type": "string", "minLength": 15}
    cited = answers.list_of({"enum": list(range(1, turns + 1))}, 4, 1)
    item = answers.shape(turns=cited, quote=words, kind={"enum": items.KINDS}, text=words)
    chat = answers.shape(
        chat={"enum": list(range(1, chats + 1))},
        summary=words,
        outcome={"enum": _OUTCOMES},
        request={"type": "string"},
        title={"type": "string"},
        finished={"type": "boolean"},
        carries_on={"type": "boolean"},
    )
    # Made to sum up each chat first, a small model reads more than the last one.
    return answers.shape(
        chats=answers.list_of(chat, chats, chats), items=answers.list_of(item, min(12, 2 * turns))
    )


def _extraction(pieces: list[Piece], mark: str, about: Json) -> Extraction:
    chat = pieces[0].chat
    gist_of_chat = clean(first_str(about, "summary"), 2000)
    # A small model may sum up something that is not in this chat.
    if terms.share(gist_of_chat, " ".join(piece.text for piece in pieces)) < _ON_TOPIC:
        gist_of_chat = ""
    outcome = first_str(about, "outcome")
    return Extraction(
        session_id=chat.session,
        cwd=chat.workspace,
        outcome=outcome if outcome in _OUTCOMES else "uncertain",
        rollout_slug=" ".join(gist_of_chat.split()[:6]),
        rollout_summary=gist_of_chat,
        host=chat.host,
        project=chat.tag,
        route=mark,
    )


def _save(
    pieces: list[Piece], mark: str, about: Json, background: Background, found: list[Item]
) -> str:
    chat = pieces[0].chat
    extraction = _extraction(pieces, mark, about)
    # Something may have been forgotten while the model was reading.
    with locks.lane("capture", wait=600):
        gone = Tombstones()
        hidden = note_index.hidden()
        read = {piece.turn.id for piece in pieces}
        lost = {turn for turn in read if gone.cover(chat.session, turn)}
        if lost or not read.isdisjoint(hidden):
            extraction = _extraction(pieces, mark, {})
        found = [item for item in found if lost.isdisjoint(item.turns)]
        found = [item for item in found if not sayings.covers(item, hidden)]
        if extraction.rollout_summary:
            turns = [piece.turn.id for piece in pieces]
            text = " ".join(piece.text for piece in pieces)
            reading = readings.of_answer(about, background, turns, text)
            state_keeping.add_reading(chat, reading, extraction.rollout_summary)
        if found:
            stage1.save(extraction, found)
            stage1.write_overview()
    backlog.mark_read(chat, pieces)
    status = "ok" if found else "noop"
    cadence.record(chat.session, status, bookmarks.read(chat.host, chat.session).path)
    log.write("extract", f"{status} session={chat.session} stage1={len(stage1.pending())}")
    return f"{chat.session}: {count(len(found), 'item') if found else 'nothing worth keeping'}"
