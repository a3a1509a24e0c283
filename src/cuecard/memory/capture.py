"""Turning a transcript, and what the hooks saw, into chat lines that are not stored yet.

A turn's id comes from its chat, its prompt and how often that prompt came before. So a hook,
a retry, a rewritten transcript and an import all name it alike, and it is stored once.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cuecard.core import clock, files, jsontext, paths
from cuecard.core.digest import sha
from cuecard.core.redact import clean
from cuecard.core.text import one_line
from cuecard.hosts import HOSTS, rows, transcript
from cuecard.hosts.transcript import RawTurn
from cuecard.memory import chats
from cuecard.memory.chats import Chat, Turn

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.hosts.base import Step

_EARLIER_REPLIES, _EARLIER_REPLY_CHARS = 8, 1500
_TRACE_STEPS, _TRACE_CHARS = 24, 300
_RECENT_TURNS = 40


def bookmark_path(host: str, session: str) -> str:
    return paths.state("bookmarks", sha(f"{host}\n{session}", 32) + ".json")


class Reading:
    """One pass over a chat's transcript, from its bookmark."""

    def __init__(self, chat: Chat, path: str) -> None:
        self.chat, self.path = chat, path
        self._stamp = files.stamp(path)
        self._stored = chat.raw_lines_by_id()
        self._mark = files.read_state(
            bookmark_path(chat.host, chat.session), path="", offset=0, anchor="", counts={}
        )

    def new_lines(
        self, live: RawTurn | None = None, *, ended: bool = False, before: int | None = None
    ) -> Iterator[Json]:
        """Yield what is new. `live` is the turn as the hooks saw it; `before` is a byte limit."""
        held: list[tuple[str, RawTurn]] = []
        for pair in self._transcript_turns(before):
            held.append(pair)
            if len(held) > _RECENT_TURNS:
                yield from self._difference(*held.pop(0))
        paired = self._pair(live, held) if live else ""
        if has_grown := before is not None and files.size(self.path) > before:
            self._stamp = ""  # A sweep must come back for the rest.
        for turn_id, turn in held:
            # Its ending may lie past the limit, where other settings or a pause held.
            is_finished = turn.finished and not has_grown
            is_running = turn is held[-1][1] and not (is_finished or ended or paired)
            if not is_running:
                yield from self._difference(
                    turn_id, turn, current=turn_id == (paired or held[-1][0])
                )

    def save_bookmark(self) -> None:
        mark = {**self._mark, "stamp": self._stamp}
        files.write_state(bookmark_path(self.chat.host, self.chat.session), mark)

    def _transcript_turns(self, before: int | None) -> Iterator[tuple[str, RawTurn]]:
        if not os.path.isfile(self.path):
            return
        mark = self._mark
        with rows.open_rows(self.path) as file:
            holds = mark["offset"] > 0 and mark["anchor"] == transcript.anchor(file, mark["offset"])
            if not (holds and mark["path"] == self.path and self._stored):
                mark.update(path=self.path, offset=0, counts={})
            counts: Counter[str] = Counter(mark["counts"])
            last = ""
            for turn in transcript.turns(HOSTS[self.chat.host], file, mark["offset"]):
                if before is not None and turn.offset >= before:
                    break
                turn.user = clean(turn.user)
                last, mark["offset"] = _prompt_hash(turn.user), turn.offset
                yield self._id(last, counts[last]), turn
                counts[last] += 1
            # The last turn may still grow, so the next pass starts with it again.
            counts[last] -= 1
            mark.update(counts=dict(+counts), anchor=transcript.anchor(file, mark["offset"]))

    def _id(self, prompt_hash: str, repeat: int) -> str:
        return "t" + sha(f"{self.chat.session}\n{prompt_hash}\n{repeat}", chats.ID_LENGTH - 1)

    def _known(self, turn_id: str) -> Turn | None:
        return chats.merge(map(jsontext.object_in, self._stored.get(turn_id, []))).get(turn_id)

    def _pair(self, live: RawTurn, held: list[tuple[str, RawTurn]]) -> str:
        """Join the hooks' copy of a turn to the transcript's, or else add it to `held`."""
        for turn_id, turn in reversed(held):
            known = self._known(turn_id)
            if _is_same(live, turn.user, turn.key or (known.key if known else ""), turn, known):
                said = "\n".join(turn.replies)
                turn.replies += [r for r in live.replies if not _is_within(r, clean(said))]
                turn.key = turn.key or live.key
                return turn_id
            if not live.user:
                break
        for turn_id in list(self._stored)[: -_RECENT_TURNS - 1 : -1]:
            if (known := self._known(turn_id)) and _is_stored_as(live, known):
                held.append((turn_id, live))
                return turn_id
        if not live.user:
            return ""
        taken = {*self._stored, *(turn_id for turn_id, _ in held)}
        ids = (self._id(_prompt_hash(live.user), repeat) for repeat in range(len(taken) + 1))
        held.append((next(turn_id for turn_id in ids if turn_id not in taken), live))
        return held[-1][0]

    def _difference(self, turn_id: str, raw: RawTurn, *, current: bool = False) -> Iterator[Json]:
        replies = [clean(r, _EARLIER_REPLY_CHARS) for r in raw.replies[-_EARLIER_REPLIES - 1 : -1]]
        replies += [clean(reply) for reply in raw.replies[-1:]]
        trace = self._trace(raw.trace)
        line: Json = {"id": turn_id}
        if known := self._known(turn_id):
            said = "\n".join(known.replies)
            has_ending = not replies or _is_within(replies[-1], said)
            replies = [] if has_ending else [r for r in replies if not _is_within(r, said)]
            trace = [step for step in trace if step not in known.trace]
            if not replies and not trace:
                return
        else:
            line |= {
                "at": raw.at,
                "branch": clean(raw.branch, 200),
                "key": raw.key,
                "user": raw.user,
            }
        yield {**line, "replies": replies, "trace": trace, "current": current, "offset": raw.offset}

    def _trace(self, steps: list[Step]) -> list[str]:
        def shown(kind: str, text: str) -> str:
            if kind == "file":
                text = text.removeprefix(self.chat.workspace + os.sep)
            text = one_line(clean(text, 20_000))
            half = _TRACE_CHARS // 2
            return (
                f"{kind}: "
                f"{text if len(text) <= _TRACE_CHARS else text[:half] + ' … ' + text[-half:]}"
            )

        return list(dict.fromkeys(shown(*step) for step in steps[-_TRACE_STEPS:]))


def finish(line: Json, fallback: Json) -> Json:
    """Fill in what the transcript did not say, and drop what is empty or only for callers."""
    filled = {**line, **{k: v for k, v in fallback.items() if "user" in line and not line.get(k)}}
    return {
        key: value for key, value in filled.items() if value and key not in ("current", "offset")
    }


def file_date(path: str) -> str:
    return clock.iso(files.modified(path) or None)


def _prompt_hash(user: str) -> str:
    return sha("".join(user[:4000].split()), 10)


def _skeleton(text: str) -> str:
    """Reduce text to what survives a Windows code page."""
    return "".join(filter(str.isalnum, text.encode("ascii", "ignore").decode()))


def _same_prompt(one: str, other: str) -> bool:
    one, other = one[:2000], other[:2000]
    mangled = not (one + other).isascii() and _skeleton(one)[:500] == _skeleton(other)[:500]
    return one.split() == other.split() or mangled


def _is_within(reply: str, said: str) -> bool:
    start = reply[:1000].rstrip("…")
    if start in said:
        return True
    outline = _skeleton(start)
    return len(outline) > 8 and outline in _skeleton(said)


def _is_same(live: RawTurn, user: str, key: str, turn: RawTurn, known: Turn | None) -> bool:
    if live.key and live.key == key:
        return not live.user or bool(turn.key) or _same_prompt(live.user, user) or not known
    if live.user:
        return _same_prompt(live.user, user) and not (live.key and key)
    return not (live.key and key) or not turn.finished


def _is_stored_as(live: RawTurn, known: Turn) -> bool:
    if live.user and not _same_prompt(live.user, known.user):
        return False
    if live.key and known.key:
        return live.key == known.key
    return all(_is_within(reply, "\n".join(known.replies)) for reply in live.replies)
