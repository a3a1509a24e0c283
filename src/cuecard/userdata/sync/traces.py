"""What another machine worked out from its chats: where each stands, and its failed commands.

Only the machine that has a chat sends them, so each snapshot's replace those before.
"""

from __future__ import annotations

import os

from cuecard.base import files, record_files
from cuecard.base.digest import safe_name
from cuecard.base.record import Record
from cuecard.config.projects import Project
from cuecard.learn.ledger import book
from cuecard.model.erasures import Erasure
from cuecard.pitfalls import pitfall_keeping
from cuecard.pitfalls.mishaps import Mishaps
from cuecard.recall.handoff import state_keeping
from cuecard.recall.handoff.chat_states import ChatState
from cuecard.store import layout


class Traces(Record):
    states: list[ChatState] = []
    mishaps: list[Mishaps] = []

    @property
    def sessions(self) -> set[str]:
        return {one.session for one in self.states} | {one.session for one in self.mishaps}

    @property
    def turns(self) -> set[str]:
        quoted = {turn for state in self.states for turn in state.turns}
        return quoted | {one.turn for chat in self.mishaps for one in chat.failed}

    def without(self, sessions: set[str], turns: set[str], before: str = "") -> Traces:
        states = [
            one
            for one in self.states
            if one.session not in sessions and turns.isdisjoint(one.turns) and one.at >= before
        ]
        # A model that was shown the chat before may have repeated its words.
        gone = sessions | {one.session for one in self.states if one not in states}
        states = [one for one in states if one.reading.before not in gone]
        mishaps = [
            chat.replace(failed=[one for one in chat.failed if one.turn not in turns])
            for chat in self.mishaps
            if chat.session not in sessions and chat.at >= before
        ]
        return Traces(states=states, mishaps=mishaps)


def own(project: Project, sessions: set[str]) -> Traces:
    """Of failed commands, only those of a pitfall are sent."""
    states = [one for one in state_keeping.current(project) if one.session in sessions]
    keys = {key for pitfall in pitfall_keeping.catch_up(project) for key in pitfall.keys}
    mishaps = [
        chat.replace(
            stamp="", settled=0, failed=[one for one in chat.failed if one.keys[0] in keys]
        )
        for chat in pitfall_keeping.chats_of(project)
        if chat.session in sessions
    ]
    return Traces(states=[one.replace(folder="", stamp="") for one in states], mishaps=mishaps)


def _held() -> dict[tuple[str, str], Traces]:
    """Return them by project and machine."""
    return {
        (os.path.basename(folder), os.path.basename(path).removesuffix(".json")): record_files.read(
            Traces, path
        )
        for folder in layout.TRACES.listing()
        for path in files.listing(folder, ".json")
    }


def every() -> list[Traces]:
    return list(_held().values())


def sessions(tags: set[str]) -> set[str]:
    return {name for (tag, _), one in _held().items() if tag in tags for name in one.sessions}


def replace(machine: str, theirs: dict[str, Traces]) -> None:
    """Call it under the capture lock."""
    before = {tag: Traces() for tag, owner in _held() if owner == machine}
    for tag, found in (before | theirs).items():
        _save(tag, machine, found)


def _save(tag: str, machine: str, found: Traces) -> None:
    path = layout.TRACES.path(safe_name(tag), safe_name(machine) + ".json")
    if found == record_files.read(Traces, path):
        return
    record_files.write(path, found)
    state_keeping.catch_up(book.project_of(tag))
    pitfall_keeping.catch_up(book.project_of(tag))


def erase(erasure: Erasure) -> None:
    for (tag, machine), held in _held().items():
        kept = held.without(erasure.sessions, erasure.turns, erasure.before)
        if tag in erasure.projects:
            kept = Traces()
        # What chats were given of them bears these ids.
        for state in (one for one in held.states if one not in kept.states):
            erasure.turns_beside.update([state.first_turn, *state.turns])
        _save(tag, machine, kept)
