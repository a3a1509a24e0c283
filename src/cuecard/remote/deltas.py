"""Which words of new turns go to Supermemory, and as which documents."""

from __future__ import annotations

from cuecard.base.text import unique
from cuecard.model.chats import Sharing
from cuecard.model.jobs import CaptureJob
from cuecard.model.turns import Turn
from cuecard.model.uploads import Message
from cuecard.remote import cursor_supermemory

_SHORTEST = 100  # Characters in a document; less waits for the next turn.
_LONGEST = 100_000
_MESSAGE_MARKUP = 40
_DOCUMENT_MARKUP = 60


def messages_of(job: CaptureJob, share: Sharing, turns: list[Turn]) -> list[Message]:
    """Return the messages that are known to come from after the login, and were never sent."""
    sent = cursor_supermemory.sent(job.session, job.transcript)
    found = []
    for turn in turns:
        said = [Message(turn=turn.id, role="user", text=turn.user)]
        said += [Message(turn=turn.id, role="assistant", text=reply) for reply in turn.replies]
        if sent and turn.offset <= sent.offset:
            # Of the turns that the older plugin reached, only its last may be unfinished.
            if turn.user[:200] not in sent.text:
                continue
            said = [message for message in said if message.text[:200] not in sent.text]
        if sent or _follows_login(job, share, turn):
            found += [message for message in said if message.text]
    return found


def _follows_login(job: CaptureJob, share: Sharing, turn: Turn) -> bool:
    if turn.is_current and job.prompted_as:
        return job.prompted_as == share.account
    if job.began_as == share.account or (turn.is_current and job.moment == "stop"):
        return True
    return "" < share.since < turn.at


def content(messages: list[Message], at: str) -> str:
    parts = [f"<|turn_start|>{at}"]
    for message in messages:
        text = message.text.replace("<|", "< |")
        parts.append(f"<|start|>{message.role}<|message|>{text}<|end|>")
    return "\n\n".join([*parts, "<|turn_end|>"])


def split(
    messages: list[Message], share: Sharing, at: str
) -> tuple[list[list[Message]], list[Message]]:
    """Return the documents to send now, and the messages that wait for the chat's next turn."""
    if share.signal_extraction:
        messages, recent = _around_signals(messages, share)
        if not messages:
            return [], recent
    if len(content(messages, at)) < _SHORTEST:
        return [], messages
    documents: list[list[Message]] = []
    room = 0
    for message in messages:
        for start in range(0, len(message.text), _LONGEST // 2):
            piece = message.replace(text=message.text[start : start + _LONGEST // 2])
            cost = len(piece.text) + _MESSAGE_MARKUP
            if cost > room:
                documents.append([])
                room = _LONGEST - _DOCUMENT_MARKUP
            documents[-1].append(piece)
            room -= cost
    return documents, []


def _around_signals(messages: list[Message], share: Sharing) -> tuple[list[Message], list[Message]]:
    """Return each signal's window, and the last turns, which a later signal may need."""
    keywords = [word.lower() for word in share.signal_keywords]
    turns = unique(message.turn for message in messages)
    reach = max(1, share.signal_turns_before) - 1
    wanted: set[str] = set()
    latest = len(turns)
    for message in messages:
        if message.role == "user" and any(word in message.text.lower() for word in keywords):
            latest = turns.index(message.turn)
            wanted.update(turns[max(0, latest - reach) : latest + 1])
    wanted.update(turns[latest:])
    recent = turns[max(0, len(turns) - reach) :]
    return [m for m in messages if m.turn in wanted], [m for m in messages if m.turn in recent]
