"""Which stored turns no model has read yet."""

from __future__ import annotations

import functools
import os

from cuecard.base import files, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.chats import chat_files
from cuecard.learn import abridging
from cuecard.notes import note_index
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from cuecard.chats.chat_files import Chat
    from cuecard.model import Turn


class Piece(Record):
    """A turn, and its chat."""

    chat: Chat
    turn: Turn

    @property
    def key(self) -> str:
        return f"{self.turn.id}:0"  # As the first release names the start of a turn.

    @functools.cached_property
    def text(self) -> str:
        return abridging.shown(self.turn)


class Progress(Record):
    read: list[str] = []  # The keys of the pieces that were read.
    size: int = 0  # The chat file's, when none was left for the worker.
    failures: int = 0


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


def mark_failed(chat: Chat) -> None:
    state = progress(chat.path)
    state.failures += 1
    _save(chat.path, state)


def unread(also: Collection[str] = (), *, only: bool = False) -> list[Piece]:
    """Return the turns marked for learning, and any turn of the chat files `also`."""
    return _unread(also if only else chat_files.paths_of(), also)


def marked_in(paths: Collection[str]) -> list[Piece]:
    return _unread(paths, ())


def _unread(paths: Collection[str], whole: Collection[str]) -> list[Piece]:
    hidden = note_index.hidden_turns()
    found = []
    for path in sorted(paths, key=files.modified):
        state = progress(path)
        if files.size(path) == state.size and path not in whole:
            continue
        chat = chat_files.at(path)
        read = set(state.read)
        for turn in chat.turns():
            piece = Piece(chat=chat, turn=turn)
            if (turn.learn or path in whole) and turn.id not in hidden and piece.key not in read:
                found.append(piece)
    return found


def settle() -> None:
    """Note the chats with nothing left, so that they are not read again until they grow."""
    sizes = {path: files.size(path) for path in chat_files.paths_of()}
    left = {piece.chat.path for piece in unread()}
    for path, size in sizes.items():
        state = progress(path)
        if path not in left and state.size != size:
            _save(path, state.replace(size=size))
