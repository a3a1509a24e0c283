"""Giving a chat the state of the one whose work it carries on."""

from __future__ import annotations

from cuecard.model.hits import TurnHit
from cuecard.recall.handoff import carrying, chat_states
from cuecard.search import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.projects import Project
    from cuecard.model.chats import LiveChat
    from cuecard.recall.handoff.chat_states import ChatState
    from cuecard.search.queries import Query

_MOST_CANDIDATES = 10
_OUTMATCHED = 1.5  # Another chat must fit the prompt this much better to beat the latest.
_FITS = 0.5  # The share of a prompt's topic that a chat's state must name.


def _is_first(chat: LiveChat) -> bool:
    return not chat.topics and not chat.compacted_at and not chat.is_resumed


def _surely_carries_on(query: Query, chat: LiveChat) -> bool:
    is_first = _is_first(chat)
    if carrying.is_outright(query, is_first=is_first):
        return True
    return is_first and carrying.leans(query)


def may_carry_on(query: Query, chat: LiveChat) -> bool:
    if _is_first(chat) and carrying.runs_on(query.whole):
        return True
    return _surely_carries_on(query, chat)


def for_prompt(
    query: Query, project: Project, chat: LiveChat, turns: list[TurnHit]
) -> TurnHit | None:
    """`turns` are the best matches for the prompt's words, one from each chat."""
    if not may_carry_on(query, chat):
        return None
    states = chat_states.before(chat, project, _MOST_CANDIDATES)
    if not states:
        return None
    named = _named(carrying.topic_of(query), states, turns)
    state = named or states[0]
    is_alike = any(hit.session == state.session and len(hit.words) > 1 for hit in turns)
    is_sure = _surely_carries_on(query, chat)
    if state.turn in chat.shown or not (is_sure or named or is_alike):
        return None
    return as_hit(state, project)


def _named(topic: set[str], states: list[ChatState], turns: list[TurnHit]) -> ChatState | None:
    """Return the chat that the prompt's words point to, if they plainly do."""
    if not topic:
        return None
    matched = {hit.session: sum(hit.words.get(word, 0) for word in topic) for hit in turns}
    stems = {terms.stem(word) for word in topic}
    for state in states:
        is_named = len(stems & terms.stems(f"{state.asked} {state.text}")) >= _FITS * len(stems)
        if is_named and state is states[0]:
            return state
        if is_named and matched.get(state.session, 0) > _OUTMATCHED * matched.get(
            states[0].session, 0
        ):
            return state
    return None


def as_hit(state: ChatState, project: Project) -> TurnHit:
    return TurnHit(
        kind="turn",
        id=state.turn,
        text=state.text,
        date=state.at,
        scope=project.tag,
        session=state.session,
        host=state.host,
        branch=state.branch,
        remark=f"where the chat in {state.place} stood",
    )
