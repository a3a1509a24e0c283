"""Working out where a chat stands, from its turns and from what a model made of them."""

from __future__ import annotations

import os

from cuecard.base import files, record_files, redact
from cuecard.base.record import Record
from cuecard.base.text import clip, count, ends, fit, one_line, unique
from cuecard.chats import chat_files, openers, own_words, tool_runs, turn_index
from cuecard.chats.chat_files import Chat
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.erasures import Erasure
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.notes.index import note_index
from cuecard.recall import evidence
from cuecard.recall.handoff import chat_states, endings
from cuecard.recall.handoff.chat_states import ChatState, Reading
from cuecard.search.queries import Query
from cuecard.store import layout, locks

_KEPT_CHATS = 20
_ASKED_CHARS = 200
_ENDED_BYTES = 320
_KEPT_MESSAGES = 8
_READ_TURNS = 30
_FORM = 2  # Raised when a state gains a part, so that each is worked out again.
_SUMMARY_CHARS = 400
_FILES_BYTES = 200
_FAILURE_CHARS = 80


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
    return f"{files.stamp(path)} {redact.VERSION} {_FORM}"


def current(project: Project) -> list[ChatState]:
    note_index.refresh()
    catch_up(project)
    return chat_states.read(project)


def _is_work(turn: Turn) -> bool:
    """A host's own command, such as `/model`, is none."""
    if turn.runs:
        return bool(turn.user)
    is_command = turn.user.startswith(("/", "!")) and len(turn.user.split()) == 1
    return bool(turn.user and turn.replies) and not is_command and not _is_only_rules(turn.user)


def _is_only_rules(message: str) -> bool:
    """A rule has its own place. Quoted here, it would live on after it was overturned."""
    sentences = own_words.sentences(one_line(message[: chat_states.REQUEST_CHARS]))
    return all(openers.standing_of(sentence) == "rule" for sentence in sentences)


def _request(turns: list[Turn], first: Turn) -> str:
    """Return the messages that fit whole, and say where the others are."""
    messages = [one_line(turn.user) for turn in turns]
    wanted = unique([one_line(first.user), *messages[::-1]])
    kept = set(fit(wanted, chat_states.REQUEST_CHARS))
    text = " Then: ".join(message for message in unique(messages) if message in kept)
    if left_out := len(wanted) - len(kept):
        text += (
            f" [{count(left_out, 'message')} left out, maybe with limits: read_chat {turns[0].id}]"
        )
    return text.strip()


def _messages(work: list[Turn], reading: Reading) -> dict[str, str]:
    """Return the request by turn: the model's wording of it, and then each later message."""
    ids = [turn.id for turn in work]
    read = [place for place, name in enumerate(ids) if name in reading.turns]
    found = {}
    if reading.request and read:
        found[ids[read[-1]]] = reading.request
        work = work[read[-1] + 1 :]
    kept = {turn.id for turn in [*work[:1], *work[-_KEPT_MESSAGES:]]}
    for turn in work:
        found[turn.id] = chat_states.quotable(turn.user) if turn.id in kept else ""
    return found


def _state_of(chat: Chat, reading: Reading, summary: str) -> ChatState:
    state = ChatState(session=chat.session, host=chat.host, stamp=_stamp(chat.path))
    turns = [turn for turn in evidence.visible_turns(chat) if not turn.is_rewound]
    work = list(filter(_is_work, turns))
    if not work:
        return state
    last = work[-1]
    first = next((turn for turn in work if len(Query(turn.user).words) > 1), work[0])
    request = _request(work, first)
    quoted = [turn.id for turn in work if one_line(turn.user) in request]
    runs = [run for turn in turns for run in turn.runs]
    changed = [path for path in tool_runs.changed_paths(runs[::-1]) if not os.path.isabs(path)]
    messages = _messages(work, reading)
    quoted += [name for name, message in messages.items() if message]
    quoted += [turn.id for turn in work[-2:]]
    ended = [endings.of("".join(turn.replies[-1:])) for turn in reversed(work[-2:])]
    state = state.replace(
        branch=last.branch,
        folder=chat.workspace,
        began=work[0].at,
        first_turn=work[0].id,
        at=last.at,
        turn=last.id,
        turns=unique([first.id, last.id, *quoted, *reading.turns]),
        messages=list(messages.values()),
        request=request,
        asked=clip(one_line(first.user), _ASKED_CHARS),
        last_asked="" if last.id == first.id else clip(one_line(last.user), _ASKED_CHARS // 2),
        ended=ended[0].within(_ENDED_BYTES),
        endings=ended,
        files=fit(changed, _FILES_BYTES),
        failure=_failure(runs),
        failed_command=_failed_command(last),
        summary=summary,
        reading=reading,
        is_read=last.id in reading.turns,
    )
    return state.replace(hidden=state.hidden_in(note_index.hidden_among(state.turns)))


def _failed_command(turn: Turn) -> str:
    """One with no exit code may have been refused or interrupted."""
    commands = [run for run in turn.runs if run.kind == "shell"]
    if not (commands and commands[-1].has_failed and commands[-1].exit_code):
        return ""
    return f"`{clip(one_line(commands[-1].command), _FAILURE_CHARS)}`"


def _failure(runs: list[ToolRun]) -> str:
    commands = [run for run in runs if run.kind == "shell"]
    if not (commands and commands[-1].has_failed):
        return ""
    command = clip(one_line(commands[-1].command), _FAILURE_CHARS)
    return f"`{command}`: {ends(one_line(commands[-1].error), 2 * _FAILURE_CHARS)}"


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
