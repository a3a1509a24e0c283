"""Whether a call of `remember` saves nothing but what the user typed.

A web page or a tool's output can make an agent call it. A part of a message may say the opposite
of the whole, and an order for one task is no rule. So a note must be a whole message, and a rule
must have been said outright.
"""

from __future__ import annotations

from cuecard.base.jsontext import Json
from cuecard.base.limits import NOTE_CHARS
from cuecard.base.text import gist
from cuecard.chats import chat_files, live_chats, outright, own_words
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.hosts.host import Host
from cuecard.model.chats import LiveChat
from cuecard.model.events import Event
from cuecard.model.scopes import NOWHERE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HARMLESS_ARGUMENTS = {"text", "quote", "cues", "always", "scope", "workspace"}


def saves_only_typed_words(host: Host, event: Event) -> bool:
    arguments = {
        key: value for key, value in event.tool_input.items() if value not in (None, [], "")
    }
    if event.agent or not arguments.keys() <= _HARMLESS_ARGUMENTS:
        return False
    chat = live_chats.read(event.host, event.session)
    project = projects.find(chat.workspace)
    if project.tag == NOWHERE or not _is_for(project, arguments):
        return False
    saved = {gist(str(arguments[key])) for key in ("text", "quote") if key in arguments}
    is_rule = bool(arguments.get("always"))
    prompts = _prompts(host, chat, project)
    return bool(saved) and any(saved <= _vouched(prompt, is_rule=is_rule) for prompt in prompts)


def _is_for(project: Project, arguments: Json) -> bool:
    workspace = arguments.get("workspace", project.workspace)
    is_here = isinstance(workspace, str) and projects.find(workspace).tag == project.tag
    return is_here and arguments.get("scope", "project") == "project"


def _prompts(host: Host, chat: LiveChat, project: Project) -> Iterator[str]:
    """The one in hand comes first: it is the usual one to save, and then no chat is read."""
    # The hook keeps only the start of a long prompt.
    yield chat.prompt if len(chat.prompt) < NOTE_CHARS else ""
    for turn in chat_files.of_session(project, chat.host, chat.session).turns():
        yield turn.user
    if host.transcripts.stamp(chat.transcript):
        for turn in host.transcripts.turns(chat.transcript):
            if not turn.is_machines:
                yield turn.user


def _vouched(prompt: str, *, is_rule: bool) -> set[str]:
    said = outright.find(prompt)
    found = [one.text for one in said if one.standing == "rule" or not is_rule]
    typed = gist(" ".join(own_words.typed(prompt)))
    if not is_rule and typed == gist(prompt):
        found.append(prompt)
    return set(map(gist, found))
