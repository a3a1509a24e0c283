"""Which chat each turn was first seen in. A forked chat copies its parent's turns, ids and all.

Only hashes are kept, also of turns that were erased or paused, so a fork cannot bring those back.
"""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.model.turns import Turn
from cuecard.store import layout

_SHORTEST_KEY = 16  # A host's id that is shorter may only count the turns of one chat.


def _mark(tag: str, turn: Turn) -> str:
    key = turn.key or turn.row
    if len(key) < _SHORTEST_KEY or not turn.user:
        return ""
    return sha(f"{tag}\n{key}\n{''.join(turn.user[:200].split())}", 16)


def _path(mark: str) -> str:
    return layout.TURN_MARKS.path(mark[:2])


def claim(chat: Chat, turn: Turn) -> bool:
    """Note that a turn is this chat's, and say so, unless another chat had it first."""
    if not (mark := _mark(chat.tag, turn)):
        return True
    own = sha(chat.session, 8)
    owner = files.read_bytes(_path(mark)).partition(f"{mark} ".encode())[2][: len(own)]
    if not owner:
        files.append(_path(mark), [f"{mark} {own}"], durable=False)
    return owner in (b"", own.encode())


def fill_once() -> None:
    """Mark the turns that an older release stored."""
    done = layout.TURN_MARKS.path("filled")
    if os.path.exists(done):
        return
    lines: dict[str, list[str]] = {}
    for chat in map(chat_files.at, sorted(chat_files.paths_of(), key=files.modified)):
        for mark in unique(_mark(chat.tag, turn) for turn in chat.turns()):
            lines.setdefault(_path(mark), []).append(f"{mark} {sha(chat.session, 8)}")
    for path, found in lines.items():
        files.append(path, found, durable=False)
    files.write(done, "", durable=False)
