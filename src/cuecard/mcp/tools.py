"""The local tools, as an agent sees them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.config.policy import Policy
from cuecard.mcp import handlers
from cuecard.notes import form

_LIMIT = {"type": "integer", "minimum": 1, "maximum": handlers.MOST_HITS}
_WORKSPACE = {"type": "string", "description": "Absolute path of the project's folder."}


class Tool(Record):
    name: str
    description: str
    run: Callable[[Json, Policy], str]
    arguments: Json
    required: list[str] = []
    # Hosts run a tool that "reads" unasked, so one that "reveals" does not say that it only reads.
    effect: Literal["reads", "reveals", "adds", "removes"] = "reads"

    @property
    def listing(self) -> Json:
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": {
                "type": "object",
                "properties": {**self.arguments, "workspace": _WORKSPACE},
                "required": self.required,
            },
            "annotations": {
                "readOnlyHint": self.effect == "reads",
                "destructiveHint": self.effect == "removes",
                "openWorldHint": False,
            },
            "_meta": {"anthropic/alwaysLoad": True},
        }


def _string(description: str) -> Json:
    return {"type": "string", "description": description}


def _strings(description: str) -> Json:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def _note_field(field: form.Field) -> Json:
    return _string(field.for_agents) if field.kind == "text" else _strings(field.for_agents)


_TOOLS = (
    Tool(
        name="recall",
        description=(
            "Search this project's local memory: notes, and turns of past chats with any agent."
        ),
        run=handlers.recall,
        arguments={
            "query": _string("Keywords, error text or a question."),
            "limit": _LIMIT,
        },
        required=["query"],
    ),
    Tool(
        name="remember",
        description=(
            "Save a short note that would help on a later task: a decision, a convention, a fix."
        ),
        run=handlers.remember,
        arguments={
            "text": _string("One or two sentences that make sense alone."),
            **{field.name: _note_field(field) for field in form.FIELDS},
            "always": {
                "type": "boolean",
                "description": "Give it at every chat start. Only if the user meant it to last.",
            },
            "quote": _string("The user's own sentence that it rests on, copied exactly."),
            "replaces": _strings("The ids of rules or notes that it overturns."),
            "scope": {"enum": ["project", "global"], "type": "string"},
        },
        required=["text"],
        effect="adds",
    ),
    Tool(
        name="forget",
        description=(
            "Remove a local note, or a past turn, that is wrong or that the user wants gone."
        ),
        run=handlers.forget,
        arguments={"id": _string("An id that recall gave.")},
        required=["id"],
        effect="removes",
    ),
    Tool(
        name="read_chat",
        description="Read a past chat of this project, from a recalled turn on.",
        run=handlers.read_chat,
        arguments={"id": _string("The id of a turn, or of a chat.")},
        required=["id"],
    ),
    Tool(
        name="recent_chats",
        description="Show where this project's latest chats stand, to carry their work on.",
        run=handlers.recent_chats,
        arguments={"limit": _LIMIT},
    ),
    Tool(
        name="search_other_projects",
        description="Search the user's other projects. Only when they point to one.",
        run=handlers.search_other_projects,
        arguments={
            "query": _string("Keywords, error text or a question."),
            "project": _string("Its name, if the user gave one."),
            "limit": _LIMIT,
        },
        required=["query"],
        effect="reveals",
    ),
)
BY_NAME = {tool.name: tool for tool in _TOOLS}
