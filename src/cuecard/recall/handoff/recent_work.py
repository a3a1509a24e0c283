"""The opening's lines on recent work: where the last piece stands, and the titles of two more."""

from __future__ import annotations

import os
import time

from cuecard.base import clock, files
from cuecard.base.text import clip, count, fit, inert, line_bytes, one_line, unique
from cuecard.config.projects import Project
from cuecard.model.chats import LiveChat
from cuecard.recall import muting
from cuecard.recall.handoff import chat_states, endings
from cuecard.recall.handoff.chat_states import ChatState
from cuecard.search import dates

HEADER = "Recent work, maybe unrelated to the new task (read_chat opens an id):"
_BYTES = 740
_STATE_BYTES = 520
_REQUEST_BYTES = 240  # With the note of what is left out, this leaves room for the ending.
_TITLE_BYTES = 150
_LEAST_TITLE_BYTES = 100
_TELLING_BYTES = 25  # A shorter message seldom names its subject.
_TITLES = 2
_FRESH_DAYS = 14
_LEAST_ENDING_BYTES = 120
_MOST_FILES = 4
_NAME_CHARS = 50

Work = list[ChatState]  # The chats of one piece of work, oldest first.


def latest(project: Project, chat: LiveChat) -> list[Work]:
    states = chat_states.before(chat, project)
    named = [turn for state in states for turn in (state.first_turn, state.turn)]
    muted = muting.among(project.tag, named)
    wanted = [state for state in states if muted.isdisjoint((state.first_turn, state.turn))]
    return _pieces(wanted, project)[: 1 + _TITLES]


def lines(pieces: list[Work]) -> list[str]:
    in_hand = next(filter(_is_in_hand, pieces), None)
    found = [_state_line(in_hand)] if in_hand else []
    others = [work for work in pieces if work is not in_hand][:_TITLES]
    for place, work in enumerate(others, 1):
        room = _BYTES - sum(map(line_bytes, found)) - (len(others) - place) * _LEAST_TITLE_BYTES
        found += _title_line(work, min(_TITLE_BYTES, room))
    return found


def name(pieces: list[Work], project: Project) -> str:
    """Name the first piece of those lines, for the user: "yesterday's work on checkout"."""
    work = next(filter(_is_in_hand, pieces), pieces[0])
    last = work[-1]
    named = f"{_day(last.at)} work"
    if last.branch not in _default_branches(project):
        return f"{named} on {clip(one_line(last.branch), _NAME_CHARS)}"
    titles = unique(state.reading.title for state in reversed(work))
    return f'{named} on "{clip(one_line(titles[0]), _NAME_CHARS)}"' if titles else named


def _day(at: str) -> str:
    midnight = time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
    if at >= clock.iso(midnight):
        return "today's"
    return "yesterday's" if at >= clock.iso(midnight - clock.DAY) else "earlier"


def _is_in_hand(work: Work) -> bool:
    last = work[-1]
    return not last.is_finished and last.at > clock.iso(time.time() - _FRESH_DAYS * clock.DAY)


def _pieces(states: list[ChatState], project: Project) -> list[Work]:
    """Group the chats, which come newest first. This branch's work leads, then this folder's."""
    shared = _default_branches(project)
    left = list(states)
    pieces = []
    while left:
        work = [left.pop(0)]
        while earlier := _carried_on(work[0], left, shared):
            left.remove(earlier)
            work.insert(0, earlier)
        pieces.append(work)
    branch = project.branch
    pieces.sort(key=lambda work: (work[-1].branch != branch, work[-1].folder != project.workspace))
    return pieces


def _default_branches(project: Project) -> list[str]:
    head = os.path.join(os.path.dirname(project.config), "refs", "remotes", "origin", "HEAD")
    named = files.read_text(head) if project.config else ""
    return ["", "HEAD", "main", "master", named.partition("refs/remotes/origin/")[2].strip()]


def _carried_on(state: ChatState, older: list[ChatState], shared: list[str]) -> ChatState | None:
    """A model's word counts first. Without it, a branch of its own is one piece of work."""
    reading = state.reading
    if reading.carries_on:
        return next((one for one in older if one.session == reading.before), None)
    if state.branch in shared:
        return None
    earlier = next((one for one in older if one.branch == state.branch), None)
    return None if earlier and earlier.session == reading.before else earlier


def _age(at: str) -> str:
    now = time.time()
    if at > clock.iso(now - clock.HOUR):
        return "this hour"
    if at > clock.iso(now - clock.DAY):
        return "hours ago"
    return f"{count(int(now // clock.DAY) - (dates.day_of(at) or 0), 'day')} ago"


def _state_line(work: Work) -> str:
    last = work[-1]
    span = count(len(work), "chat") if len(work) > 1 else ""
    label = ", ".join(unique([last.turn, last.place, _age(last.at), span]))
    parts = [f"- [{label}] Asked: {_request(work)}"]

    def room() -> int:
        return _STATE_BYTES - line_bytes(inert(" | ".join([*parts, ""])))

    def add(name: str, text: str) -> bool:
        fits = bool(text) and line_bytes(inert(f"{name}: {text}")) <= room()
        if fits:
            parts.append(f"{name}: {text}")
        return fits

    is_summed_up = last.is_read and add("Stands", last.summary)
    ended = [] if is_summed_up else last.endings
    if last.commits and not is_summed_up:
        add("Last commit", last.commits[-1])
    if ended:
        add("Ended", ended[0].within(room() - len("Ended: ") - 1))
    add("Last command failed", last.failed_command)
    changed = unique(path for state in reversed(work) for path in state.files)
    add("Changed", ", ".join(fit(changed[:_MOST_FILES], room() - 2 * len("Changed: "))))
    if ended[1:] and room() >= _LEAST_ENDING_BYTES:
        add("The turn before", ended[1].within(room() - len("The turn before: ") - 1))
    return inert(" | ".join(parts))


def _is_telling(message: str) -> bool:
    return line_bytes(message) > _TELLING_BYTES


def _request(work: Work) -> str:
    """Give all the messages, or else those that say most. None is ever cut."""
    messages = [message for state in work for message in state.messages]
    if all(messages) and line_bytes(" Then: ".join(messages)) <= chat_states.MESSAGE_BYTES:
        return " Then: ".join(messages)
    telling = [place for place, message in enumerate(messages) if _is_telling(message)]
    # Short ones may come before the request itself. An empty one was too long.
    first = [place for place, message in enumerate(messages) if place in telling or not message][:1]
    room = _REQUEST_BYTES
    kept = set()
    for place in [*first, *telling[-1:], len(messages) - 1, *telling[::-1]]:
        cost = line_bytes(messages[place]) + len("Then: ")
        if messages[place] and place not in kept and cost <= room:
            kept.add(place)
            room -= cost
    given = " Then: ".join(messages[place] for place in sorted(kept))
    return " ".join(unique([given, chat_states.gap(work[0].first_turn)]))


def _title_line(work: Work, room: int) -> list[str]:
    last = work[-1]
    label = ", ".join(unique([last.first_turn, "finished" if last.is_finished else _age(last.at)]))
    return fit([inert(f"- [{label}] {title}") for title in _titles(work)], room)[:1]


def _titles(work: Work) -> list[str]:
    """Return what could name the work, best first."""
    last = work[-1]
    messages = [message for state in work for message in state.messages]
    whole = " Then: ".join(messages) if all(messages) else ""
    asked = work[0].asked if _is_telling(work[0].asked) else ""
    titles = [whole if asked else "", last.summary if last.is_read else ""]
    titles += [state.reading.title for state in reversed(work)]
    if asked and asked in messages:
        titles.append(f"Began: {asked}")
    subjects = sorted((text for state in work for text in state.commits), key=len, reverse=True)
    titles += [f"Committed: {subject}" for subject in subjects]
    titles += [f"Began: {start} …" for start in _starts(asked)]
    names = unique(map(os.path.basename, last.files))
    titles += [f"Changed: {', '.join(names[:most])}" for most in (3, 2, 1) if names]
    return unique([*titles, whole])


def _starts(message: str) -> list[str]:
    """Return a message's starts, the longest first: in whole sentences, and then in words."""
    sentences = endings.sentences(message)
    words = message.split()
    found = [" ".join(sentences[:most]) for most in range(len(sentences) - 1, 0, -1)]
    found += [" ".join(words[:most]) for most in range(len(words) - 1, 0, -1)]
    return list(filter(_is_telling, found))
