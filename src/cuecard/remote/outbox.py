"""Uploads that wait on disk until Supermemory has accepted them.

New turns are drafted here before they are stored, and committed after. So a crash between
the two neither loses an upload nor repeats one.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cuecard.core import clock, files, jsontext, paths
from cuecard.core.digest import sha
from cuecard.core.jsontext import dicts
from cuecard.remote import deltas

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json
    from cuecard.core.project import Project

_TEXTS = ("account", "tag", "id", "at", "session", "host", "project", "workspace", "name", "why")


def read(path: str) -> Json:
    entry = files.read_state(path, **dict.fromkeys(_TEXTS, ""), tries=0, parts=[])
    whole = (
        p
        for p in dicts(entry["parts"])
        if all(isinstance(p.get(k), str) for k in ("turn", "role", "text"))
    )
    return {**entry, "parts": list(whole)}


def waiting() -> list[str]:
    return files.listing(paths.store("outbox"), ".json")


def set_aside_folder() -> str:
    return paths.store("outbox", "set-aside")


def set_aside() -> list[str]:
    return files.listing(set_aside_folder(), ".json")


def is_committed(path: str) -> bool:
    return not os.path.exists(path.rpartition("_")[0] + ".draft")


def _draft_path(name: str) -> str:
    return paths.store("outbox", name + ".draft")


def _held_path(entry: Json) -> str:
    chat = f"{entry['host']} {entry['session']} {entry['share']['account']} {entry['share']['tag']}"
    return paths.store("outbox", "held", sha(chat, 32) + ".json")


def draft(name: str, entry: Json, lines: list[Json], place: Project) -> None:
    """Set down what a spool entry will upload, keeping what an interrupted try had."""
    earlier = read(_draft_path(name))
    parts = earlier["parts"] or read(_held_path(entry))["parts"]
    parts += [part for part in deltas.parts_of(entry, lines) if part not in parts]
    if parts:
        facts = {key: entry[key] for key in ("session", "host", "workspace")}
        facts |= {"account": entry["share"]["account"], "tag": entry["share"]["tag"]}
        facts |= {"project": place.tag, "name": place.name, "at": earlier["at"] or clock.iso()}
        files.write_state(_draft_path(name), {**facts, "parts": parts}, durable=True)


def commit(name: str, entry: Json) -> None:
    if not os.path.exists(_draft_path(name)):
        return
    drafted = read(_draft_path(name))
    documents, held = deltas.split(drafted["parts"], entry["share"], drafted["at"])
    if not entry["completed"]:
        documents, held = [], drafted["parts"]
    for number, parts in enumerate(documents):
        generation = entry["turn"] or sha(jsontext.dumps(parts), 32)
        generation += f":{number}" if number else ""
        document = {
            **drafted,
            "parts": parts,
            "id": "cursor:capture:" + sha(f"{entry['session']}:{generation}"),
        }
        files.write_state(
            paths.store("outbox", f"{name}_{number:04d}.json"), document, durable=True
        )
    if held:
        files.write_state(_held_path(entry), {**drafted, "parts": held}, durable=True)
    else:
        files.remove(_held_path(entry))
    files.remove(_draft_path(name))
