"""Which chat each turn was first seen in, so that a fork's copy of it is known for one.

A fork may keep its parent's ids, or only its times, or only its words. So a turn has a mark for
each. Only hashes are kept, also of turns that were erased or paused.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from cuecard import hosts
from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.redact import clean
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.model.turns import Turn
from cuecard.store import layout

_SHORTEST_KEY = 16  # A host's id that is shorter may only count the turns of one chat.
_UNIQUE_REPLY_CHARS = 200  # No model writes so much twice, letter for letter.
_COMMON_TURN_CHARS = 30  # A turn as short as this may well open two chats.
_COMPARED_CHARS = 2000
# A mark and a chat: its owner after a space, or after `+` one that may be the owner's parent.
_LINE = re.compile(r"[0-9a-f]{16}[ +][0-9a-f]{8}")


class _Marks(NamedTuple):
    key: str
    moment: str
    words: str

    @property
    def every(self) -> list[str]:
        return list(filter(None, self))


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _ending(turn: Turn) -> str:
    return _squeezed(clean("".join(turn.replies[-1:]), _COMPARED_CHARS))


def _is_exact(at: str) -> bool:
    """Some hosts note only the minute or the second."""
    return bool(at) and not at.endswith(".000Z")


def _marks(tag: str, turn: Turn, ending: str) -> _Marks:
    key = turn.key or turn.row
    prompt = _squeezed(turn.user[:_COMPARED_CHARS])
    # What cannot recur by chance is known in every project.
    place = "" if len(ending) >= _UNIQUE_REPLY_CHARS else tag
    words = f"{place}\n{prompt}\n{ending}"
    moment = f"{turn.at}\n{prompt if _is_exact(turn.at) else words}"
    has_key = len(key) >= _SHORTEST_KEY
    return _Marks(
        key=sha(f"{tag}\n{key}\n{_squeezed(turn.user[:200])}", 16) if has_key else "",
        moment=sha(moment, 16) if turn.at else "",
        words=sha(words, 16),
    )


def _path(mark: str) -> str:
    return layout.TURN_MARKS.path(mark[:2])


def _owner(mark: str) -> str:
    return files.read_bytes(_path(mark)).partition(f"{mark} ".encode())[2][:8].decode()


def _name(chat: Chat) -> str:
    return sha(chat.session, 8)


def claim(chat: Chat, turn: Turn) -> None:
    """Note that a turn is this chat's, by each mark that no chat had before."""
    if turn.user:
        _claim_free(_owners(_marks(chat.tag, turn, _ending(turn))), _name(chat))


def _owners(marks: _Marks) -> dict[str, str]:
    return {mark: _owner(mark) for mark in marks.every}


def _claim_free(owners: dict[str, str], name: str) -> None:
    for mark, owner in owners.items():
        if not owner:
            files.append(_path(mark), [f"{mark} {name}"], durable=False)


def _typed_mark(turn: Turn) -> str:
    return sha(f"typed\n{turn.id}", 16)


def claim_as_typed(chat: Chat, turn: Turn) -> None:
    """Claim a turn that the hooks saw, so that any other chat with it is surely a fork."""
    claim(chat, turn)
    merge([f"{_typed_mark(turn)} {_name(chat)}"])


def lines() -> list[str]:
    paths = layout.TURN_MARKS.listing()
    return [line for path in paths for line in _LINE.findall(files.read_text(path))]


def merge(others: list[str]) -> None:
    """Add the lines that we lack after our own, which keep their marks."""
    by_path: dict[str, list[str]] = {}
    for line in filter(_LINE.fullmatch, unique(others)):
        by_path.setdefault(_path(line), []).append(line)
    for path, found in by_path.items():
        known = set(files.read_text(path).splitlines())
        if new := [line for line in found if line not in known]:
            files.append(path, new, durable=False)


def stored_elsewhere(session: str) -> set[str]:
    """Return the ids of this chat's turns that are stored under what may be its fork."""
    ending = "+" + sha(session, 8)
    shared = {line.removesuffix(ending) for line in lines() if line.endswith(ending)}
    if not shared:
        return set()
    owners = set(map(_owner, shared))
    return {
        turn.id
        for chat in chat_files.every()
        if _name(chat) in owners
        for turn in chat.turns()
        if shared.intersection(_marks(chat.tag, turn, _ending(turn)).every)
        and not _owner(_typed_mark(turn))
    }


class Copies:
    """Tells which of a transcript's turns came from another chat. Ask it of each, in order."""

    def __init__(self, chat: Chat, *, from_start: bool, may_be_parent: bool) -> None:
        self._may_be_parent = may_be_parent
        self._chat = chat
        self._name = _name(chat)
        self._is_at_start = from_start  # A fork's copies come before any turn of its own.
        self._has_copies = False

    def claim_unless_copied(self, turn: Turn, other_prompts: list[str]) -> bool:
        """Say whether the turn is the chat's own.

        `other_prompts` are other forms in which its prompt may have been marked.
        """
        ending = _ending(turn)
        owners: dict[str, str] = {}
        shared = []
        if turn.user:
            marks = _marks(self._chat.tag, turn, ending)
            owners = _owners(marks)
            telling = self._telling(turn, marks, ending)
            shared += [mark for mark in telling if mark and self._is_another(owners[mark])]
        for form in (turn.replace(user=prompt) for prompt in other_prompts if prompt):
            telling = self._telling(form, _marks(self._chat.tag, form, ending), ending)
            shared += [mark for mark in telling if mark and self._is_another(_owner(mark))]
        if not shared:
            self._is_at_start = False
            _claim_free(owners, self._name)
            return True
        self._has_copies = True
        if self._may_be_parent:
            merge([f"{mark}+{self._name}" for mark in shared])
        return False

    def claim(self, turn: Turn) -> None:
        """Take a turn that is known to be the chat's own."""
        self._is_at_start = False
        claim(self._chat, turn)

    def _is_another(self, owner: str) -> bool:
        return owner not in ("", self._name)

    def _telling(self, turn: Turn, marks: _Marks, ending: str) -> list[str]:
        """Return the marks that this turn would not share with another by chance."""
        if len(ending) >= _UNIQUE_REPLY_CHARS:
            return marks.every
        if not self._is_at_start:
            return [marks.key, marks.moment] if _is_exact(turn.at) else [marks.key]
        has_only_words = not (turn.at or marks.key)
        if not hosts.load(self._chat.host).fork_keeps_times:
            has_only_words = self._has_copies or len(turn.user + ending) > _COMMON_TURN_CHARS
        return marks.every if has_only_words else [marks.key, marks.moment]


def fill_once() -> None:
    """Mark the turns that an older release stored."""
    done = layout.TURN_MARKS.path("filled-with-words")
    if os.path.exists(done):
        return
    owned: list[str] = []
    for chat in map(chat_files.at, sorted(chat_files.paths_of(), key=files.modified)):
        marks = (_marks(chat.tag, turn, _ending(turn)) for turn in chat.turns() if turn.user)
        owned += [f"{mark} {_name(chat)}" for found in marks for mark in found.every]
    merge(owned)
    files.write(done, "", durable=False)
