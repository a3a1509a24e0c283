"""A note as the command line, MCP and the viewer show it and take it."""

from __future__ import annotations

from typing import Literal

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.model.notes import Note


class Field(Record):
    """Something that can be set on a note, beside its text, scope and standing."""

    name: str
    kind: Literal["text", "words", "patterns"]  # Patterns are for rules, and may hold commas.
    flag: str
    for_users: str
    for_agents: str


FIELDS = (
    Field(
        name="cues",
        kind="words",
        flag="--cues",
        for_users="words, and paths of files, that should bring it up, separated by commas",
        for_agents="5 to 8 words and phrases that someone would type when this matters,"
        " the surest first."
        " A path or glob among them brings it up with that file.",
    ),
    Field(
        name="guards",
        kind="patterns",
        flag="--guard",
        for_users='with --always: refuse a command such as "npm *", once',
        for_agents="For a rule: patterns of the commands that it bans, as `npm *`.",
    ),
    Field(
        name="guard_paths",
        kind="patterns",
        flag="--guard-path",
        for_users='likewise for editing a file such as "migrations/*"',
        for_agents="For a rule: patterns of the files that it bans editing.",
    ),
)


def values(note: Note) -> Json:
    return {field.name: getattr(note, field.name) for field in FIELDS}


def masked(note: Note) -> Note:
    """What was typed into the file by hand may hold a secret."""
    safe = {
        name: redact(value) if isinstance(value, str) else list(map(redact, value))
        for name, value in values(note).items()
    }
    return note.replace(text=redact(note.text), **safe)


def shown(note: Note) -> Json:
    return masked(note).public()
