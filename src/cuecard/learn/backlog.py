"""Which stored turns no model has read yet, in pieces small enough for one call."""

from __future__ import annotations

import os

from cuecard.base import files, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.chats import chat_files
from cuecard.notes import note_index
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from cuecard.chats.chat_files import Chat
    from cuecard.model import Turn


_PIECE_CHARS = 8_000


class Piece(Record):
    chat: Chat
    turn: Turn
    key: str
    text: str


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


def _pieces(chat: Chat, turn: Turn) -> list[Piece]:
    said = [("USER", turn.user)]
    said += [("TOOL", step) for step in turn.trace]
    said += [("AGENT", reply) for reply in turn.replies]
    texts = [""]
    for speaker, words in said:
        for start in range(0, len(words), _PIECE_CHARS):
            # Indenting keeps a line of the chat from passing for another speaker's.
            line = f"{speaker}: " + words[start : start + _PIECE_CHARS].replace("\n", "\n  ") + "\n"
            if texts[-1] and len(texts[-1]) + len(line) > _PIECE_CHARS:
                texts.append("")
            texts[-1] += line
    return [
        Piece(chat=chat, turn=turn, key=f"{turn.id}:{number}", text=text)
        for number, text in enumerate(texts)
        if text
    ]


def unread(also: Collection[str] = (), *, only: bool = False) -> list[Piece]:
    """Return the pieces of turns marked for learning, and of any turn of the chat files `also`."""
    hidden = note_index.hidden_turns()
    found = []
    for path in sorted(also if only else chat_files.paths_of(), key=files.modified):
        state = progress(path)
        if files.size(path) == state.size and path not in also:
            continue
        chat = chat_files.at(path)
        read = set(state.read)
        for turn in chat.turns():
            if (turn.learn or path in also) and turn.id not in hidden:
                found += [piece for piece in _pieces(chat, turn) if piece.key not in read]
    return found


def settle() -> None:
    """Note the chats with nothing left, so that they are not read again until they grow."""
    sizes = {path: files.size(path) for path in chat_files.paths_of()}
    left = {piece.chat.path for piece in unread()}
    for path, size in sizes.items():
        state = progress(path)
        if path not in left and state.size != size:
            _save(path, state.replace(size=size))
