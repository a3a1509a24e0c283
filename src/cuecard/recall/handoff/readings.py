"""What the learning model is shown of earlier work, and what is kept of its answer."""

from __future__ import annotations

from cuecard.base.jsontext import Json, first_str
from cuecard.base.record import Record
from cuecard.base.redact import clean
from cuecard.base.text import clip, unique
from cuecard.chats.chat_files import Chat
from cuecard.config import projects
from cuecard.recall.handoff import chat_states, state_keeping
from cuecard.recall.handoff.chat_states import ChatState, Reading
from cuecard.search import terms

_BEFORE_CHARS = 120
_ON_TOPIC = 0.2  # The share of a request's words that its chat must hold.


class Background(Record):
    """What one chat's new turns do not say."""

    line: str  # For the model.
    so_far: Reading
    first_turn: str = ""


def backgrounds(chats: list[Chat], mark: str) -> list[Background]:
    """The chats are one project's. Outside them, a model sees only what it wrote itself."""
    states = state_keeping.current(projects.find(chats[0].workspace))
    sessions = [chat.session for chat in chats]
    return [_background(session, sessions, states, mark) for session in sessions]


def _background(session: str, batch: list[str], states: list[ChatState], mark: str) -> Background:
    own = next((state for state in states if state.session == session), ChatState())
    so_far = own.reading if own.reading.mark == mark else Reading()
    so_far = so_far.replace(mark=mark)
    found = Background(line="", so_far=so_far, first_turn=own.first_turn)
    if so_far.turns:
        return found.replace(line=f"Its request so far: {so_far.request}" if so_far.request else "")
    earlier = [state for state in states if state.began < own.began]
    before = next((state for state in earlier if state.branch == own.branch), None)
    before = before or next(iter(earlier), ChatState())
    if before.session in batch:
        found.line = f"The chat before: Chat {batch.index(before.session) + 1}"
    elif before.reading.mark == mark and before.reading.request:
        found.line = f"The chat before: {clip(before.reading.request, _BEFORE_CHARS)}"
    so_far.before = before.session if found.line else ""
    return found


def of_answer(about: Json, background: Background, turns: list[str], text: str) -> Reading:
    """`turns` and `text` are what the model read of the chat in this call."""
    so_far = background.so_far
    request = chat_states.quotable(clean(first_str(about, "request")))
    # One that was written without the chat's start could lack the limits that were set there.
    is_whole = bool(so_far.request) or background.first_turn in turns
    is_on_topic = terms.share(request, f"{so_far.request} {text}") >= _ON_TOPIC
    title = chat_states.quotable(clean(first_str(about, "title")))
    is_title_on_topic = terms.share(title, f"{so_far.request} {text}") >= _ON_TOPIC
    is_first = not so_far.turns
    carries_on = about.get("carries_on") if is_first else so_far.carries_on
    return so_far.replace(
        turns=unique([*so_far.turns, *turns]),
        request=request if is_whole and is_on_topic else "",
        title=title if is_title_on_topic else so_far.title,
        is_finished=about.get("finished") is True,
        before=so_far.before if isinstance(carries_on, bool) else "",
        carries_on=bool(so_far.before) and carries_on is True,
    )
