"""Working out where a chat stands, from its turns and from what a model made of them."""

from __future__ import annotations

import os

from cuecard.base import files, record_files, redact
from cuecard.base.record import Record
from cuecard.base.text import clip, fit, one_line, unique
from cuecard.chats import chat_files, turn_index
from cuecard.chats.chat_files import Chat
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.erasures import Erasure
from cuecard.notes.index import note_index
from cuecard.recall.handoff import chat_states, outlines
from cuecard.recall.handoff.chat_states import ChatState, Reading
from cuecard.recall.handoff.outlines import Outline
from cuecard.search.queries import Query
from cuecard.store import layout, locks

_KEPT_CHATS = 20
_ASKED_CHARS = 200
_ENDED_BYTES = 320
_KEPT_MESSAGES = 8
_READ_TURNS = 30
_SUMMARY_CHARS = 400
_FILES_BYTES = 200


def catch_up(project: Project) -> None:
    """Bring the project's index of turns up to date, and then its chats' states."""
    turn_index.refresh(project.tags)
    with locks.lane("states"):
        known = {(state.host, state.session): state for state in chat_states.read(project)}
        states = []
        for path in filter(os.path.exists, turn_index.latest_chats(project.tag, _KEPT_CHATS)):
            chat = chat_files.at(path)
            state = known.get((chat.host, chat.session), ChatState())
            if state.hidden != state.hidden_in(note_index.hidden_among(state.turns)):
                state = _state_of(chat, Reading(), "")
            elif state.stamp != _stamp(path) or not state.request:
                state = _state_of(chat, state.reading, state.summary)
            if state.turn:
                states.append(state)
        states = _with_other_machines(project, states)
        if states != list(known.values()):
            chat_states.save(project, states)


class _Traces(Record):
    states: list[ChatState] = []


def _with_other_machines(project: Project, own: list[ChatState]) -> list[ChatState]:
    """One that may quote what was forgotten here waits until its machine has heard of that."""
    paths = [
        path for tag in project.tags for path in files.listing(layout.TRACES.path(tag), ".json")
    ]
    theirs = {}
    for state in (one for path in paths for one in record_files.read(_Traces, path).states):
        hidden = state.hidden_in(note_index.hidden_among(state.turns))
        if hidden <= state.hidden and all(state.session != one.session for one in own):
            theirs[state.session] = state.replace(hidden=hidden)
    if not theirs:
        return own
    return sorted([*own, *theirs.values()], key=lambda state: state.at, reverse=True)[:_KEPT_CHATS]


def _stamp(path: str) -> str:
    return f"{files.stamp(path)} {redact.VERSION} {outlines.FORM}"


def current(project: Project) -> list[ChatState]:
    note_index.refresh()
    catch_up(project)
    return chat_states.read(project)


def _request(outline: Outline, first: str) -> str:
    """Return the messages that fit whole, and say where the others are."""
    said = outline.messages
    wanted = unique([said[first], *reversed(said.values())])
    kept = set(fit(wanted, chat_states.REQUEST_CHARS))
    parts = [" Then: ".join(unique(message for message in said.values() if message in kept))]
    if outline.has_gap or len(kept) < len(wanted):
        parts.append(chat_states.gap(next(iter(said))))
    return " ".join(unique(parts))


def _messages(said: dict[str, str], first: str, reading: Reading) -> dict[str, str]:
    """Return the request by turn: the model's wording of it, and then each later message."""
    ids = list(said)
    start = ids[: ids.index(first) + 1]
    read = [ids.index(name) for name in reading.turns if name in said]
    found = {}
    if reading.request and read:
        found[ids[max(read)]] = reading.request
        ids = ids[max(read) + 1 :]
    kept = {*start, *ids[-_KEPT_MESSAGES:]}
    return found | {name: chat_states.quotable(said[name]) if name in kept else "" for name in ids}


def _state_of(chat: Chat, reading: Reading, summary: str) -> ChatState:
    state = ChatState(session=chat.session, host=chat.host, stamp=_stamp(chat.path))
    outline = outlines.of(chat)
    said = outline.messages
    if not said:
        return state
    ids = list(said)
    first = next((name for name in ids if len(Query(said[name]).words) > 1), ids[0])
    last = ids[-1]
    request = _request(outline, first)
    quoted = [name for name, message in said.items() if message in request]
    messages = _messages(said, first, reading)
    quoted += [name for name, message in messages.items() if message]
    quoted += outline.commits.values()
    state = state.replace(
        branch=outline.branch,
        folder=chat.workspace,
        began=outline.began,
        first_turn=ids[0],
        at=outline.at,
        turn=last,
        turns=unique([first, last, *quoted, *ids[-2:], *reading.turns]),
        messages=list(messages.values()),
        request=request,
        asked=clip(said[first], _ASKED_CHARS),
        last_asked="" if last == first else clip(said[last], _ASKED_CHARS // 2),
        ended=outline.endings[0].within(_ENDED_BYTES),
        endings=outline.endings,
        files=fit(outline.changed, _FILES_BYTES),
        commits=list(outline.commits),
        failure=outline.failure,
        failed_command=outline.failed_command,
        summary=summary,
        reading=reading,
        is_read=last in reading.turns,
    )
    return state.replace(hidden=state.hidden_in(note_index.hidden_among(state.turns)))


def add_reading(chat: Chat, reading: Reading, summary: str) -> None:
    project = projects.find(chat.workspace)
    reading = reading.replace(turns=reading.turns[-_READ_TURNS:])
    summary = one_line(summary) if len(summary) <= _SUMMARY_CHARS else ""
    with locks.lane("states"):
        states = chat_states.read(project)
        for place, state in enumerate(states):
            if state.session == chat.session:
                states[place] = _state_of(chat, reading, summary)
        chat_states.save(project, [state for state in states if state.turn])


def erase(erasure: Erasure) -> None:
    """Work out again every state that may hold what is to go."""
    touched = erasure.sessions | erasure.touched_sessions
    known = projects.known()
    with locks.lane("states"):
        outlines.erase_all()
    for path in layout.RECENT.listing(".json"):
        tag = os.path.basename(path).removesuffix(".json")
        project = known.get(tag) or Project(tag=tag)
        with locks.lane("states"):
            states = chat_states.read(project)
            kept = [state for state in states if state.session not in touched]
            kept = [state for state in kept if erasure.hidden_turns.isdisjoint(state.turns)]
            # A model that was shown the chat before may have repeated its words.
            gone = touched | {state.session for state in states if state not in kept}
            for state in reversed(list(kept)):
                if state.reading.carries_on and state.reading.before in gone:
                    gone.add(state.session)
                    kept.remove(state)
            if tag in erasure.projects or (erasure.before and erasure.turns):
                kept = []
            chat_states.save(project, kept)
        if kept != states and tag not in erasure.projects:
            catch_up(project)
