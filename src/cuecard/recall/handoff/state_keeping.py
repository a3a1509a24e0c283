"""Working out where a chat stands, with no model."""

from __future__ import annotations

import os

from cuecard.base import files, redact
from cuecard.base.text import clip, count, ends, fit, one_line, unique
from cuecard.chats import chat_files, openers, own_words, tool_runs, turn_index
from cuecard.chats.chat_files import Chat
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.erasures import Erasure
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.notes.index import note_index
from cuecard.recall import conclusions, evidence
from cuecard.recall.handoff import chat_states
from cuecard.recall.handoff.chat_states import ChatState
from cuecard.search.queries import Query
from cuecard.store import layout, locks

_KEPT_CHATS = 20
_ASKED_CHARS = 200
_ENDED_CHARS = 320
_SUMMARY_CHARS = 300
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
                state = _state_of(chat)
            elif state.stamp != _stamp(path) or not state.request:
                state = _state_of(chat).replace(summary=state.summary)
            state = state.replace(hidden=state.hidden_in(note_index.hidden_among(state.turns)))
            if state.turn:
                states.append(state)
        if states != list(known.values()):
            chat_states.save(project, states)


def _stamp(path: str) -> str:
    return f"{files.stamp(path)} {redact.VERSION}"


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


def _state_of(chat: Chat) -> ChatState:
    state = ChatState(session=chat.session, host=chat.host, stamp=_stamp(chat.path))
    turns = evidence.visible_turns(chat)
    work = list(filter(_is_work, turns))
    if not work:
        return state
    last = work[-1]
    first = next((turn for turn in work if len(Query(turn.user).words) > 1), work[0])
    request = _request(work, first)
    quoted = [turn.id for turn in work if one_line(turn.user) in request]
    runs = [run for turn in turns for run in turn.runs]
    changed = [path for path in tool_runs.changed_paths(runs[::-1]) if not os.path.isabs(path)]
    return state.replace(
        branch=last.branch,
        at=last.at,
        turn=last.id,
        turns=unique([first.id, last.id, *quoted]),
        request=request,
        asked=clip(one_line(first.user), _ASKED_CHARS),
        last_asked="" if last.id == first.id else clip(one_line(last.user), _ASKED_CHARS // 2),
        ended=conclusions.where_it_ended("".join(last.replies[-1:]), _ENDED_CHARS),
        files=fit(changed, _FILES_BYTES),
        failure=_failure(runs),
    )


def _failure(runs: list[ToolRun]) -> str:
    commands = [run for run in runs if run.kind == "shell"]
    if not (commands and commands[-1].has_failed):
        return ""
    command = clip(one_line(commands[-1].command), _FAILURE_CHARS)
    return f"`{command}`: {ends(one_line(commands[-1].error), 2 * _FAILURE_CHARS)}"


def add_summary(project: Project, session: str, summary: str) -> None:
    with locks.lane("states"):
        states = chat_states.read(project)
        for state in states:
            if state.session == session:
                state.summary = clip(one_line(summary), _SUMMARY_CHARS)
        chat_states.save(project, states)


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
            if tag in erasure.projects or (erasure.before and erasure.turns):
                kept = []
            chat_states.save(project, kept)
        if kept != states and tag not in erasure.projects:
            catch_up(project)
