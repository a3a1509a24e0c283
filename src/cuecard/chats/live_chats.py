"""Where a running chat's state is kept, between one hook and the next."""

from __future__ import annotations

import os

from cuecard.base import files, record_files
from cuecard.base.digest import chat_name
from cuecard.model.chats import LiveChat
from cuecard.store import layout, locks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.erasures import Erasure


def path_of(host: str, session: str, agent: str = "") -> str:
    return layout.LIVE_CHATS.path(chat_name(host, session + agent) + ".json")


def runs_path(chat: LiveChat) -> str:
    return layout.HOOK_RUNS.path(chat_name(chat.host, chat.session) + ".jsonl")


def read(host: str, session: str, agent: str = "") -> LiveChat:
    return record_files.read(LiveChat, path_of(host, session, agent))


def save(chat: LiveChat) -> None:
    record_files.write(path_of(chat.host, chat.session, chat.agent), chat)
    if not chat.agent:
        _mark_if_owed(chat)


def is_owed(chat: LiveChat) -> bool:
    """Say whether something waits for a tool event to carry it."""
    return any((chat.start_owed, chat.profile_owed, chat.notices_owed, chat.hits, chat.hint))


def _mark_if_owed(chat: LiveChat) -> None:
    """Keep a folder that exists only while some chat has use for its tool events."""
    marker = layout.OWED.path(chat_name(chat.host, chat.session))
    is_working = not chat.has_ended and (chat.open or not chat.turns or bool(chat.start_owed))
    if is_working and (chat.lookup or is_owed(chat)):
        files.write(marker, "", durable=False)
    elif os.path.isdir(layout.OWED.path()):
        files.remove(marker)
        if not files.listing(layout.OWED.path()):
            try:
                os.rmdir(layout.OWED.path())
            except OSError:
                pass  # Another chat has just used it.


def lock(host: str, session: str) -> locks.Brief:
    # Chats share 256 lock files, so that these never pile up.
    return locks.Brief("chat-" + chat_name(host, session)[:2])


def every() -> dict[str, LiveChat]:
    """Return each chat by its file."""
    return {path: record_files.read(LiveChat, path) for path in layout.LIVE_CHATS.listing(".json")}


def erase(erasure: Erasure) -> None:
    for path, chat in every().items():
        is_expired = "" < chat.at < erasure.before and not chat.open
        if is_expired or erasure.takes_chat(chat.session, chat.project):
            files.remove(path)
        elif _cleared(chat, erasure) != chat:
            with lock(chat.host, chat.session):
                save(_cleared(read(chat.host, chat.session, chat.agent), erasure))


def _cleared(chat: LiveChat, erasure: Erasure) -> LiveChat:
    """Take back what the chat is about to be given. A turn in progress is yet to be stored."""
    hits = [hit for hit in chat.hits if not erasure.is_quoted_in(hit.id, chat.project)]
    cleared = chat.replace(hits=hits)
    if erasure.is_quoted_in(chat.hint, chat.project):
        cleared.hint = ""
    if chat.session in erasure.touched_sessions:
        cleared.topics = ["…"] if chat.topics else []
        if not chat.open:
            cleared.prompt = cleared.reply = ""
    return cleared
