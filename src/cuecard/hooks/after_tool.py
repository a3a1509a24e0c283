"""The quick part of a tool event, which comes hundreds of times in a chat."""

from __future__ import annotations

import os

from cuecard.chats import live_chats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.host import Host
    from cuecard.model import Event, LiveChat, ToolRun


def note_down(host: Host, event: Event) -> bool:
    """Record the run, where only a hook can. Say whether the agent is owed anything."""
    chat = live_chats.read(event.host, event.session)
    if not chat.session:
        return False  # A subagent, or a chat that began before we were installed.
    if event.run and not host.transcript_has_outcomes:
        _record(chat, event.run)
    has_results = bool(chat.lookup) and os.path.exists(chat.lookup)
    return has_results or bool(
        chat.start_owed or chat.profile_owed or chat.notices_owed or chat.hits or chat.hint
    )


def _record(chat: LiveChat, run: ToolRun) -> None:
    from cuecard.chats import hook_runs, tool_runs

    if chat.paused or not tool_runs.is_worth_keeping(run):
        return
    from cuecard.config import policy

    if policy.for_workspace(chat.workspace).may_record:
        hook_runs.add(chat, run)
