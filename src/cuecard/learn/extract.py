"""Stage 1: a model reads new turns, and code keeps what the turns bear out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cuecard.core import files, locks, log
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_str, dicts
from cuecard.core.redact import clean
from cuecard.core.text import count, one_line
from cuecard.learn import answers, backlog, cadence, models, own_words, prompts
from cuecard.learn.backlog import Piece
from cuecard.learn.models import Model, Run
from cuecard.memory import capture, note_index, stage1, terms, tombstones
from cuecard.memory.chats import Chat, Turn

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_KINDS = ("preference", "failure", "fact")
_OUTCOMES = ("success", "partial", "fail", "uncertain")
_MOST_CHATS, _MOST_FAILURES, _SHORTEST_QUOTE = 12, 2, 8
_ON_TOPIC = 0.2
_SPEAKS_FOR_USER = re.compile(
    r"(?i)\buser(?:'s)? (?:\w+ )?(?:want|prefer|like|ask|insist|require|expect|instruct)"
)


def read_all(run: Run, pieces: list[Piece]) -> None:
    """Extract from these pieces. A call holds one project's and one host's."""
    groups: dict[tuple[str, ...], list[Piece]] = {}
    for piece in pieces:
        chat = piece.chat
        groups.setdefault((chat.tag, chat.workspace, chat.host, piece.turn.learn), []).append(piece)
    for (_, workspace, host, mark), group in groups.items():
        try:
            model = models.choose(workspace, host, mark, attended=bool(run.tell))
            for batch in _batches(group, model.room):
                if not _try(run, model, batch):
                    break
        except models.OutOfCalls:
            raise
        except models.Waiting as reason:
            run.waiting.append(str(reason))
        if len(run.errors) >= _MOST_FAILURES:
            return


def _batches(pieces: list[Piece], room: int) -> Iterator[list[Piece]]:
    """Fill calls in order. A chat that has failed goes last and alone, so it holds up no other."""
    failures = {path: backlog.progress(path)["failures"] for path in {p.chat.path for p in pieces}}
    batch: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: failures[piece.chat.path]):
        paths = {held.chat.path for held in [*batch, piece]}
        is_crowded = len(paths) > (1 if failures[piece.chat.path] else _MOST_CHATS)
        if batch and (is_crowded or sum(len(held.text) + 20 for held in [*batch, piece]) > room):
            yield batch
            batch = []
        batch.append(piece)
    yield batch


def _try(run: Run, model: Model, batch: list[Piece]) -> bool:
    chats = list({piece.chat.path: piece.chat for piece in batch}.values())
    try:
        said = model.ask(
            run, prompts.EXTRACT, _shown(batch, chats), _schema(len(batch), len(chats))
        )
        answer = answers.object_with("items", said)
        if any(item.get("text") == "..." for item in answer["items"]):
            raise answers.BadAnswer("the model's answer only repeats the form that it was shown")
    except models.Waiting:
        raise
    except CuecardError as error:
        run.errors.append(error)
        for chat in chats:
            backlog.mark_failed(chat)
            cadence.record(
                chat.session, "invalid-json" if isinstance(error, answers.BadAnswer) else "failed"
            )
            log.write("extract", f"failed session={chat.session} {error}")
        return False
    items = [found for item in answer["items"] if (found := _borne_out(item, batch))]
    for number, chat in enumerate(chats, 1):
        about = next(
            (c for c in dicts(answer.get("chats")) if answers.numbers(c.get("chat")) == [number]),
            {},
        )
        own = [piece for piece in batch if piece.chat is chat]
        run.done.append(
            _save(own, model.mark, about, [item for source, item in items if source is chat])
        )
    return True


def _shown(batch: list[Piece], chats: list[Chat]) -> str:
    lines = []
    for number, piece in enumerate(batch, 1):
        if number == 1 or piece.chat is not batch[number - 2].chat:
            lines.append(f"=== Chat {chats.index(piece.chat) + 1}, {piece.turn.at[:10]} ===")
        lines.append(f"--- Turn {number} ---\n{piece.text}")
    return "\n".join(lines)


def _schema(turns: int, chats: int) -> Json:
    words, turn = {"type": "string", "minLength": 15}, {"enum": list(range(1, turns + 1))}
    item = answers.shape(
        turns=answers.list_of(turn, 4, 1), quote=words, kind={"enum": _KINDS}, text=words
    )
    chat = answers.shape(
        chat={"enum": list(range(1, chats + 1))}, summary=words, outcome={"enum": _OUTCOMES}
    )
    # Made to sum up each chat first, a small model reads more than the last one.
    return answers.shape(
        chats=answers.list_of(chat, chats, chats), items=answers.list_of(item, min(30, 3 * turns))
    )


def _plain(text: str) -> str:
    return " ".join(terms.words(text.lower()))


def _said_by_user(turn: Turn) -> str:
    return " ".join(own_words.without_long_quotes(line) for line in own_words.lines(turn.user))


def _borne_out(item: Json, batch: list[Piece]) -> tuple[Chat, Json] | None:
    """Keep an item only if its quote is in a turn: for a preference, in the user's words."""
    text, kind = one_line(clean(as_str(item.get("text")), 1000)), as_str(item.get("kind")).lower()
    quote = re.sub(r"^(?:USER|AGENT|TOOL): ", "", one_line(clean(as_str(item.get("quote")), 2000)))
    kind = "preference" if _SPEAKS_FOR_USER.search(text) else kind if kind in _KINDS else "fact"
    cited = [batch[n - 1] for n in answers.numbers(item.get("turns")) if 0 < n <= len(batch)]
    wanted = _plain(quote)
    if not cited or len(wanted) < _SHORTEST_QUOTE:
        return None
    for piece in [*cited, *batch]:  # A small model often miscounts the turn.
        source = _said_by_user(piece.turn) if kind == "preference" else piece.text
        if wanted in _plain(source) and terms.stems(text) & terms.stems(quote):
            turns = [
                piece,
                *(other for other in cited if piece in cited and other.chat is piece.chat),
            ]
            found = {"kind": kind, "text": text, "quote": quote[:300], "at": piece.turn.at}
            return piece.chat, {**found, "turns": list(dict.fromkeys(p.turn.id for p in turns))}
    return None


def _save(pieces: list[Piece], mark: str, about: Json, items: list[Json]) -> str:
    chat, summary = pieces[0].chat, clean(as_str(about.get("summary")), 2000)
    # A small model may sum up something that is not in this chat.
    summary = summary if terms.share(summary, " ".join(p.text for p in pieces)) >= _ON_TOPIC else ""
    outcome = about.get("outcome") if about.get("outcome") in _OUTCOMES else "uncertain"
    fields = {"session_id": chat.session, "cwd": chat.workspace, "outcome": str(outcome)}
    fields |= {"rollout_slug": " ".join(summary.split()[:6]), "rollout_summary": summary}
    fields |= {"host": chat.host, "project": chat.tag, "route": mark}
    # Something may have been forgotten while the model was reading.
    with locks.lane("capture", wait=600):
        gone, hidden = tombstones.Tombstones(), note_index.hidden_turns()
        hidden |= {
            p.turn.id
            for p in pieces
            if gone.since("turn", p.turn.id) or gone.since("chat", chat.session)
        }
        items = [item for item in items if not hidden & set(item["turns"])]
        if items:
            stage1.save(
                {
                    **fields,
                    "rollout_summary": "" if hidden & {p.turn.id for p in pieces} else summary,
                },
                items,
            )
            stage1.write_overview()
    backlog.mark_read(chat, pieces)
    transcript = files.read_state(capture.bookmark_path(chat.host, chat.session), path="")["path"]
    status = "ok" if items else "noop"
    cadence.record(chat.session, status, transcript)
    log.write("extract", f"{status} session={chat.session} stage1={len(stage1.pending())}")
    return f"{chat.session}: {count(len(items), 'item') if items else 'nothing worth keeping'}"
