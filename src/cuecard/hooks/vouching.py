"""Whether a call of `remember` saves nothing but what the user typed.

A web page or a tool's output can make an agent call it. So only whole sentences count: a part of
"never push to main" may say the opposite.
"""

from __future__ import annotations

from cuecard.base.text import gist
from cuecard.chats import chat_files, live_chats, own_words
from cuecard.config import projects
from cuecard.learn import instructions
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.notes import history, notebook, ownership

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cuecard.base.jsontext import Json
    from cuecard.config.projects import Project
    from cuecard.hosts.host import Host
    from cuecard.model.chats import LiveChat
    from cuecard.model.events import Event

_HARMLESS_ARGUMENTS = {"text", "quote", "cues", "always", "scope", "replaces", "workspace"}
_MOST_SENTENCES = 4  # In a row: an instruction, with its alternative and its exception.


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
    typed = {passage for prompt in _prompts(host, chat, project) for passage in _passages(prompt)}
    return bool(saved) and saved <= typed and _spares_own_rules(arguments)


def _is_for(project: Project, arguments: Json) -> bool:
    workspace = arguments.get("workspace", project.workspace)
    is_here = isinstance(workspace, str) and projects.find(workspace).tag == project.tag
    return is_here and arguments.get("scope", "project") == "project"


def _prompts(host: Host, chat: LiveChat, project: Project) -> list[str]:
    turns = chat_files.of_session(project, chat.host, chat.session).turns()
    if host.transcripts.stamp(chat.transcript):
        turns += [turn for turn in host.transcripts.turns(chat.transcript) if not turn.is_machines]
    return [chat.prompt, *(turn.user for turn in turns)]


def _passages(prompt: str) -> Iterator[str]:
    for line in own_words.typed(prompt):
        sentences = own_words.sentences(line)
        for start, first in enumerate(sentences):
            # A line that leads into a paste or a list is no whole thought.
            if instructions.is_question(first) or first.endswith(":"):
                continue
            for end in range(start + 1, start + _MOST_SENTENCES + 1):
                passage = " ".join(sentences[start:end])
                yield gist(passage)
                yield gist(own_words.bare(passage))


def _spares_own_rules(arguments: Json) -> bool:
    replaced = set(notebook.listed_in(arguments.get("replaces")))
    if not replaced:
        return True
    notes = notebook.load()
    spared = ownership.users_own(notes, history.read())
    spared.update(note.id for note in notes if note.scope == GLOBAL)
    return replaced.isdisjoint(spared)
