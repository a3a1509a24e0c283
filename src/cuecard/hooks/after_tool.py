"""The quick part of a tool event, which comes hundreds of times in a chat."""

from __future__ import annotations

import os

from cuecard.chats import live_chats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.host import Host
    from cuecard.model.chats import LiveChat
    from cuecard.model.events import Event
    from cuecard.model.runs import ToolRun


def note_down(host: Host, event: Event) -> bool:
    """Record the run, where only a hook can. Say whether the agent is owed anything."""
    chat = live_chats.read(event.host, event.session, event.agent)
    run = event.run
    is_telling = bool(run and (run.has_failed or run.kind in ("read", "edit")))
    if not chat.session:
        # Otherwise it is a chat that began before we were installed.
        return bool(event.agent) and (is_telling or host.briefs_subagents_late)
    if run and not (host.transcript_has_outcomes or event.agent):
        _record(chat, run)
    if run and is_telling:
        from cuecard.recall import at_action

        if at_action.look_up(run, chat):
            return True
    if chat.rules_owed:
        from cuecard.recall import at_step

        if at_step.due(event, chat):
            return True
    return not event.agent and _is_owed(chat)


def _is_owed(chat: LiveChat) -> bool:
    has_results = bool(chat.lookup) and os.path.exists(chat.lookup)
    return has_results or live_chats.is_owed(chat)


def _record(chat: LiveChat, run: ToolRun) -> None:
    from cuecard.chats import hook_runs, tool_runs

    if chat.paused or not tool_runs.is_worth_keeping(run):
        return
    from cuecard.config import policy

    if policy.for_workspace(chat.workspace).may_record:
        hook_runs.add(chat, run)
