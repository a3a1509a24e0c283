"""Everything in one JSON Lines file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from cuecard.base import clock, config_files, files, jsontext
from cuecard.base.digest import safe_name
from cuecard.base.jsontext import Json, as_dict
from cuecard.base.redact import redact, redact_json, redact_stored
from cuecard.base.version import FORMAT
from cuecard.chats import chat_files, tombstones, turn_marks
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.turns import Turn
from cuecard.notes import history
from cuecard.store import layout, root
from cuecard.userdata.sync import note_merge

KIND = "cuecard-export"
# The exported areas that are not copied as files have a kind of line each.
_WITH_OWN_LINES = (layout.PROJECTS, layout.TOMBSTONES, layout.HISTORY, layout.CHATS)
FILE_AREAS = [area for area in layout.AREAS if area.exported and area not in _WITH_OWN_LINES]


def lines(project: Project | None = None) -> Iterator[Json]:
    """Yield the store, or one project: tombstones first, so that a restore honours them."""
    scopes = set(project.own_scopes) if project else None

    def is_wanted(scope: str) -> bool:
        return scopes is None or scope in scopes

    yield {"kind": KIND, "v": FORMAT, "at": clock.iso()}
    registry = projects.read_registry()
    yield {
        "kind": "projects",
        "former": {tag: old for tag, old in registry.former.items() if is_wanted(tag)},
        "adopted": {tag: old for tag, old in registry.adopted.items() if is_wanted(tag)},
    }
    for stone in tombstones.read():
        if not project or stone.kind != "project":
            yield {"kind": "tombstone", "record": stone.to_json()}
    if not project and (marks := turn_marks.lines()):
        yield {"kind": "marks", "lines": marks}
    for change in history.read():
        if all(is_wanted(note.scope) for note in (change.new, change.old) if note):
            yield {"kind": "history", "record": change.to_json()}
    for path in _files_of(project) if project else _files():
        name = os.path.relpath(path, layout.root()).replace(os.sep, "/")
        yield {"kind": "file", "name": name, "text": redacted(name, files.read_typed(path))}
    for chat in chat_files.every(project.tags if project else None):
        yield {"kind": "chat", **chat.header.to_json()}
        for turn in chat.turns():
            yield {"kind": "turn", **_with_every_field(portable(turn))}
    end: Json = {"kind": "end"}
    try:
        root.prepare()
        end["notes"] = note_merge.offered(is_wanted).to_json()
    except OSError:
        if project:  # A whole store that cannot be written is still saved, by its MEMORY.md.
            raise
    yield end


def _files_of(project: Project) -> list[str]:
    names = [safe_name(tag) + ".jsonl" for tag in project.tags]
    paths = [area.path(name) for area in (layout.LEDGER, layout.VERDICTS) for name in names]
    return list(filter(os.path.exists, paths))


def redacted(name: str, text: str) -> str:
    """Redact a file part by part, so that nothing in one note can take another with it."""
    if name.endswith(".jsonl"):
        rows = (redact_stored(jsontext.object_in(row)) for row in text.split("\n") if row)
        return "".join(jsontext.dumps(row) + "\n" for row in rows)
    if name.endswith(".json") and (fields := jsontext.object_in(text)):
        safe = as_dict(redact_json(fields))
        if "route" in fields:  # An extraction's provider, whose digests pass for secrets.
            safe["route"] = fields["route"]
        return text if safe == fields else config_files.render(safe)
    parts = re.split(r"(?m)(<!-- cuecard \{.*?-->|^(?:[ \t]*(?:[-*+]|\d+[.)])|#+) )", text)
    return "".join(part if place % 2 else _keeping_layout(part) for place, part in enumerate(parts))


def _keeping_layout(text: str) -> str:
    words = text.rstrip()
    return redact(words) + text[len(words) :]


def _files() -> list[str]:
    found = []
    for area in FILE_AREAS:
        if os.path.isfile(area.path()):
            found.append(area.path())
        found += [
            path for path in files.beneath(area.path()) if not path.endswith((".lock", ".tmp"))
        ]
    return found


def _with_every_field(turn: Turn) -> Json:
    empty = {"id": "", "at": "", "branch": "", "key": "", "user": "", "replies": [], "trace": []}
    return {**empty, **turn.to_json()}


def portable(turn: Turn) -> Turn:
    """Keep what was said. The mark for learning belongs to the old machine."""
    return Turn(
        id=turn.id,
        at=turn.at,
        key=turn.key,
        branch=redact(turn.branch),
        user=redact(turn.user),
        replies=list(map(redact, turn.replies)),
        runs=[
            run.replace(command=redact(run.command), error=redact(run.error)) for run in turn.runs
        ],
        trace=list(map(redact, turn.trace)),
    )
