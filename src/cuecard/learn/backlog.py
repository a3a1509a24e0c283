"""Which stored turns no model has read yet."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Collection, Sequence

from cuecard.base import files, jsontext, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.hosts import speakers
from cuecard.learn import abridging, readers
from cuecard.model.scopes import NOWHERE
from cuecard.model.turns import Turn
from cuecard.notes import sayings
from cuecard.notes.index import note_index
from cuecard.notes.sayings import Hidden
from cuecard.store import layout


class Piece(Record):
    """A turn, and its chat."""

    chat: Chat
    turn: Turn
    is_last: bool = False
    answered: str = ""  # The reply before it.

    @property
    def key(self) -> str:
        return f"{self.turn.id}:0"  # As the first release names the start of a turn.

    @property
    def is_marked(self) -> bool:
        """It was said while learning was on, and was not imported."""
        return bool(readers.parted(self.turn.learn)[0])

    @property
    def is_spoken(self) -> bool:
        return self.chat.tag != NOWHERE and self.turn.user not in ("", speakers.APPROVED_PLAN)

    @functools.cached_property
    def text(self) -> str:
        return abridging.shown(self.turn, is_last=self.is_last)


class _Place(Record):
    """A turn that leaves nothing for the worker, nor does any before it."""

    turn: str = ""
    start: int = 0  # Of its first line.
    inode: str = ""
    hidden: str = ""  # A digest. A turn that was passed over as hidden may be shown again.


class Progress(Record):
    read: list[str] = []  # The keys of the pieces that were read.
    heard: list[str] = []  # And of those that were listened to for the ledger.
    size: int = 0  # The chat file's, when none was left for the worker.
    failures: int = 0
    place: _Place | None = None  # The chat is parsed from here on.


def _path(chat_path: str) -> str:
    return layout.LEARNED.path(sha(os.path.basename(chat_path), 32) + ".json")


def progress(chat_path: str) -> Progress:
    return record_files.read(Progress, _path(chat_path))


def _save(chat_path: str, state: Progress) -> None:
    record_files.write(_path(chat_path), state, durable=True)


def mark_read(chat: Chat, pieces: list[Piece]) -> None:
    state = progress(chat.path)
    state.read += [piece.key for piece in pieces]
    state.failures = 0
    _save(chat.path, state)


def _by_chat(pieces: list[Piece]) -> dict[str, list[Piece]]:
    found: dict[str, list[Piece]] = {}
    for piece in pieces:
        found.setdefault(piece.chat.path, []).append(piece)
    return found


def mark_heard(pieces: list[Piece]) -> None:
    for path, own in _by_chat(pieces).items():
        state = progress(path)
        _save(path, state.replace(heard=unique(state.heard + [piece.key for piece in own])))


def unheard(pieces: list[Piece]) -> list[Piece]:
    """Return those in which the user said something that the ledger has yet to hear."""
    heard = {path: set(progress(path).heard) for path in _by_chat(pieces)}
    spoken = [piece for piece in pieces if piece.is_spoken]
    return [piece for piece in spoken if piece.key not in heard[piece.chat.path]]


def grouped(pieces: list[Piece]) -> list[list[Piece]]:
    """Part them by what may meet in one call: one project's, bound for one model."""
    groups: dict[tuple[str, ...], list[Piece]] = {}
    for piece in pieces:
        chat = piece.chat
        groups.setdefault((chat.tag, chat.workspace, chat.host, piece.turn.learn), []).append(piece)
    return list(groups.values())


def mark_failed(chat: Chat) -> None:
    state = progress(chat.path)
    state.failures += 1
    _save(chat.path, state)


def unread(also: Collection[str] = (), *, only: bool = False) -> list[Piece]:
    """Return the turns marked for learning, and any turn of the chat files `also`.

    Call it under the learning lock, as it saves each chat's place.
    """
    return _unread(also if only else chat_files.paths_of(), also, note_index.hidden())


def marked_in(paths: Collection[str]) -> list[Piece]:
    return _unread(paths, (), note_index.hidden())


def _unread(paths: Collection[str], whole: Collection[str], hidden: Hidden) -> list[Piece]:
    found = []
    for path in sorted(paths, key=files.modified):
        state = progress(path)
        if path in whole:
            read = set(state.read)
            pieces = pieces_of(chat_files.at(path), hidden)
            found += [piece for piece in pieces if piece.key not in read]
        elif files.size(path) != state.size and (state.place or _has_marks(path)):
            found += _read_on(chat_files.at(path), state, hidden)
    return found


def _read_on(chat: Chat, state: Progress, hidden: Hidden) -> list[Piece]:
    """Return a chat's marked turns that are unread, and move its place up to them."""
    now = _Place(inode=_inode(chat.path), hidden=sha(repr(hidden), 16))
    place = state.place if state.place and state.place.hidden == now.hidden else None
    turns, starts = _turns_from(chat, place)
    pieces = _pieces(chat, turns, hidden)
    read = set(state.read)

    def is_done(piece: Piece) -> bool:
        return piece.key in read or not piece.is_marked

    if done := list(itertools.takewhile(is_done, pieces)):
        # It is parsed again, as the next turn answers its reply.
        now.turn = done[-1].turn.id
        now.start = starts[now.turn]
        if now != state.place:
            _save(chat.path, state.replace(place=now))
    return [piece for piece in pieces if not is_done(piece)]


def _inode(path: str) -> str:
    return files.stamp(path).partition(":")[0]


def _turns_from(chat: Chat, place: _Place | None) -> tuple[list[Turn], dict[str, int]]:
    """Return the turns from a place on, or all if it no longer holds; and where each starts."""
    offset = place.start if place and place.inode == _inode(chat.path) else 0
    lines = {start: chat_files.parse(raw) for start, raw in chat.raw_lines(offset)}
    turns = chat_files.merge(lines.values())
    if place and offset and not _stand_alone(turns, place):
        return _turns_from(chat, None)
    return turns, {line.id: start for start, line in reversed(lines.items())}


def _stand_alone(turns: list[Turn], place: _Place) -> bool:
    """A turn with no prompt is a later part of one before the place, or its rewinding."""
    is_there = bool(turns) and turns[0].id == place.turn and not turns[0].is_rewound
    return is_there and all(turn.user for turn in turns)


def _has_marks(path: str) -> bool:
    """An imported chat has none, and need not be parsed to see that."""
    return b'"learn"' in files.read_bytes(path)


def pieces_of(chat: Chat, hidden: Hidden, more: Sequence[Turn] = ()) -> list[Piece]:
    """Return its turns, and `more` that are not stored, less what was forgotten or rewound."""
    return _pieces(chat, [*chat.turns(), *more], hidden)


def _pieces(chat: Chat, turns: list[Turn], hidden: Hidden) -> list[Piece]:
    found = []
    answered = ""
    for turn in turns:
        left = sayings.turn_without(turn, hidden.get(turn.id, []))
        if left and not turn.is_rewound:
            marked = left.replace(learn=readers.with_model(turn.learn, turn.model))
            found.append(Piece(chat=chat, turn=marked, answered=answered))
            answered = "".join(left.replies[-1:])
    if found:
        found[-1].is_last = True
    return found


class Origin(Record):
    workspace: str = ""
    host: str = ""
    mark: str = ""


class Stock(Record):
    turns: int = 0
    origins: list[Origin] = []  # The ways by which they would reach a model.


def take_stock() -> Stock:
    """Count what is unread, so that `status` need not. Only what chats have gained is read."""
    cache = layout.BACKLOG.path("chats")
    before = files.read_text(cache)
    # Each row is a chat's name and stamps, a tab, its count, a tab, and its origins.
    known = dict(row.split("\t", 1) for row in before.split("\n") if "\t" in row)
    last_keys = {key.rsplit(" ", 2)[0]: key for key in known if key.count(" ") >= 2}
    rows = {}
    for path in chat_files.paths_of():
        name = os.path.basename(path)
        key = f"{name} {files.stamp(path)} {files.stamp(_path(path))}"
        if key in known:
            rows[key] = known[key]
        elif (last := last_keys.get(name)) and _has_only_grown(last, key):
            rows[key] = _row(path, _size_in(key), _size_in(last), known[last])
        else:
            rows[key] = _row(path, _size_in(key))
    counts = [row.split("\t") for row in rows.values()]
    origins = {origin for _, *listed in counts for origin in listed}
    stock = Stock(
        turns=sum(int(count) for count, *_ in counts if count.isdecimal()),
        origins=[Origin.from_json(jsontext.object_in(origin)) for origin in sorted(origins)],
    )
    if rows != known:
        files.write(cache, (f"{key}\t{row}\n" for key, row in rows.items()), durable=False)
    if rows or known:
        record_files.write(layout.BACKLOG.path("json"), stock)
    return stock


def _has_only_grown(old_key: str, new_key: str) -> bool:
    _, old_chat, old_progress = old_key.rsplit(" ", 2)
    _, new_chat, new_progress = new_key.rsplit(" ", 2)
    return old_progress == new_progress and files.has_only_grown(old_chat, new_chat)


def _size_in(key: str) -> int:
    stamp = key.rsplit(" ", 2)[1]
    return int(stamp.split(":")[1]) if stamp else 0


def _row(path: str, end: int, start: int = 0, earlier: str = "0") -> str:
    """Add the turns between two offsets to the row of those before."""
    state = progress(path)
    if end in (0, state.size):
        return "0"
    chat = chat_files.at(path)
    count, *origins = earlier.split("\t")
    if start:
        turns = chat_files.merge(line for offset, line in chat.lines(start) if offset <= end)
        if not count.isdecimal() or any(turn.fate for turn in turns):
            return _row(path, end)  # A rewind can undo what was counted.
    else:
        turns, starts = _turns_from(chat, state.place)
        turns = [turn for turn in turns if starts[turn.id] < end]
    read = set(state.read)
    pieces = _pieces(chat, turns, {})
    marks = [piece.turn.learn for piece in pieces if piece.is_marked and piece.key not in read]
    found = (Origin(workspace=chat.workspace, host=chat.host, mark=mark) for mark in unique(marks))
    origins += map(record_files.line_of, found)
    return "\t".join([str(int(count) + len(marks)), *unique(origins)])


def stock() -> Stock:
    path = layout.BACKLOG.path("json")
    return record_files.read(Stock, path) if os.path.exists(path) else take_stock()


def recount_later() -> None:
    for path in layout.BACKLOG.listing(".json"):
        files.remove(path)


def settle() -> None:
    """Note the chats with nothing left, so that they are not read again until they grow."""
    sizes = {path: files.size(path) for path in chat_files.paths_of()}
    left = {piece.chat.path for piece in unread()}
    for path, size in sizes.items():
        state = progress(path)
        if path not in left and state.size != size:
            _save(path, state.replace(size=size))
