"""Having a model listen to the user's messages, one call after another."""

from __future__ import annotations

import math

from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.text import count
from cuecard.chats.tombstones import Tombstones
from cuecard.learn import backlog
from cuecard.learn.answers import TooLong
from cuecard.learn.backlog import Piece
from cuecard.learn.ledger import book, counting, prompt, remarks
from cuecard.learn.ledger.lines import Line
from cuecard.learn.ledger.prompt import Cut
from cuecard.learn.ledger.remarks import Remark
from cuecard.learn.models import Model, Run, Waiting
from cuecard.notes import sayings
from cuecard.notes.index import note_index
from cuecard.store import locks, log

_PROMPTS_A_CALL = 125  # At the least, where there are that many.
_SMALL_ROOM = 20_000  # Below this, the ledger comes out of a call's room and not on top of it.
_NUMBER_CHARS = 12
_LEAST_LEDGER_CHARS = 4000
_LEDGER_CHARS_EACH = 200


class Call(Record):
    batch: list[Piece]
    cut: Cut


def _ledger_room(room: int) -> int:
    return room // 4


def calls_for(pieces: list[Piece], room: int) -> list[Call]:
    """Split one project's messages evenly, oldest chat first, and cut them no more than must be."""
    began: dict[str, str] = {}
    for piece in pieces:
        began.setdefault(piece.chat.path, piece.turn.at)
    ordered = sorted(pieces, key=lambda piece: (began[piece.chat.path], piece.chat.path))
    room -= _ledger_room(room) if room < _SMALL_ROOM else 0
    size = math.ceil(len(ordered) / max(1, len(ordered) // _PROMPTS_A_CALL))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size or 1)]
    return [call for batch in batches for call in _fitting(batch, room)]


def _fitting(batch: list[Piece], room: int) -> list[Call]:
    for cut in prompt.CUTS:
        if sum(len(prompt.message(piece, cut)) + _NUMBER_CHARS for piece in batch) <= room:
            return [Call(batch=batch, cut=cut)]
    if len(batch) == 1:
        return [Call(batch=batch, cut=cut)]
    half = len(batch) // 2
    return _fitting(batch[:half], room) + _fitting(batch[half:], room)


def request(call: Call, room: int) -> tuple[list[Line], str]:
    """Return the lines that a call is shown, and its text."""
    ledger = book.read(book.project_of(call.batch[0].chat.tag))
    # A few messages can only repeat a few lines.
    wanted = _LEAST_LEDGER_CHARS + _LEDGER_CHARS_EACH * len(call.batch)
    lines = list(ledger.lines.values())
    shown = prompt.lines_to_show(lines, call.batch, min(wanted, _ledger_room(room)))
    return shown, prompt.text(shown, call.batch, call.cut)


def hear_all(run: Run, model: Model, pieces: list[Piece]) -> bool:
    """Say whether all were heard. After a failure the rest wait, as order matters."""
    calls = calls_for(backlog.unheard(pieces), model.room)
    while calls:
        try:
            _hear(run, model, calls[0])
            run.note_progress(len(calls.pop(0).batch))
        except TooLong:
            calls = calls_for([piece for call in calls for piece in call.batch], model.room)
        except Waiting:
            raise
        except CuecardError as error:
            run.errors.append(error)
            log.write("extract", f"failed to hear remarks: {error}")
            return False
    return True


def _hear(run: Run, model: Model, call: Call) -> None:
    shown, text = request(call, model.room)
    answer = model.ask(run, prompt.INSTRUCTIONS, text, prompt.schema())
    run.done.append(take(answer, shown, call.batch))


def take(answer: str, shown: list[Line], batch: list[Piece]) -> str:
    """Enter what an answer bears out, and say what that was."""
    found = remarks.checked(answer, shown, batch)
    # Something may have been forgotten while the model was reading.
    with locks.lane("capture", wait=600):
        found = _unforgotten(found)

        def edit(ledger: book.Book) -> None:
            for remark in found:
                counting.enter(ledger, remark.replace(line=remark.line.replace()))

        if found:
            book.change(book.project_of(batch[0].chat.tag), "ledger", edit)
    backlog.mark_heard(batch)
    return f"{count(len(batch), 'prompt')}: {count(len(found), 'remark')} on how to work"


def _unforgotten(found: list[Remark]) -> list[Remark]:
    gone = Tombstones()
    hidden = note_index.hidden()
    for remark in found:
        remark.line.tellings = [
            telling
            for telling in remark.line.tellings
            if not gone.cover(telling.session, telling.turn)
            and not sayings.says(telling.quote, hidden.get(telling.turn, []))
        ]
    return [remark for remark in found if remark.line.tellings]
