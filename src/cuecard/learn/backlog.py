"""Which stored turns no model has read yet, in pieces small enough for one call."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuecard.core import files, paths
from cuecard.core.digest import sha
from cuecard.core.jsontext import strings
from cuecard.memory import chats, note_index
from cuecard.memory.chats import Chat, Turn

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_PIECE_CHARS = 8_000


@dataclass
class Piece:
    chat: Chat
    turn: Turn
    key: str
    text: str


def _path(chat_path: str) -> str:
    return paths.store("journal", "learned", sha(os.path.basename(chat_path), 32) + ".json")


def progress(chat_path: str) -> Json:
    """Return the pieces that were read, and the file's size when none was left for the worker."""
    return files.read_state(_path(chat_path), read=[], size=0, failures=0)


def _save(chat: Chat, **changes: object) -> None:
    files.write_state(_path(chat.path), {**progress(chat.path), **changes}, durable=True)


def mark_read(chat: Chat, pieces: list[Piece]) -> None:
    _save(chat, read=[*progress(chat.path)["read"], *(piece.key for piece in pieces)], failures=0)


def mark_failed(chat: Chat) -> None:
    _save(chat, failures=progress(chat.path)["failures"] + 1)


def _pieces(chat: Chat, turn: Turn) -> list[Piece]:
    said = [
        ("USER", turn.user),
        *(("TOOL", step) for step in turn.trace),
        *(("AGENT", r) for r in turn.replies),
    ]
    texts = [""]
    for speaker, words in said:
        for start in range(0, len(words), _PIECE_CHARS):
            # Indenting keeps a line of the chat from passing for another speaker's.
            line = f"{speaker}: " + words[start : start + _PIECE_CHARS].replace("\n", "\n  ") + "\n"
            if texts[-1] and len(texts[-1]) + len(line) > _PIECE_CHARS:
                texts.append("")
            texts[-1] += line
    return [
        Piece(chat, turn, f"{turn.id}:{number}", text) for number, text in enumerate(texts) if text
    ]


def unread(also: set[str] | None = None, *, only: bool = False) -> list[Piece]:
    """Return the pieces of turns marked for learning, and of any turn of the chats `also`."""
    also, hidden, found = also or set(), note_index.hidden_turns(), []
    for path in sorted(also if only else chats.paths_of(), key=files.modified):
        state, size = progress(path), files.size(path)
        if size == state["size"] and path not in also:
            continue
        chat, read = chats.at(path), set(strings(state["read"]))
        turns = (t for t in chat.turns() if (t.learn or path in also) and t.id not in hidden)
        pieces = [piece for turn in turns for piece in _pieces(chat, turn) if piece.key not in read]
        found += pieces
    return found


def settle() -> None:
    """Note the chats with nothing left, so that they are not read again until they grow."""
    sizes = {path: files.size(path) for path in chats.paths_of()}
    left = {piece.chat.path for piece in unread()}
    for path, size in sizes.items():
        if path not in left and progress(path)["size"] != size:
            _save(chats.at(path), size=size)
