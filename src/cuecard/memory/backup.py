"""Everything in one JSON Lines file, and back. Restoring merges; it never overwrites."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cuecard.core import clock, files, jsontext, locks, paths, project, store
from cuecard.core.digest import safe_name
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_dict, as_str, strings
from cuecard.core.redact import redact
from cuecard.core.version import FORMAT
from cuecard.hosts import rows
from cuecard.memory import chats, history, notes, registry, scoping, summary, tombstones

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_KIND = "cuecard-export"
_RECORDS = {_KIND, "projects", "tombstone", "history", "file", "chat", "end"}
_FOLDERS = ("rollout_summaries", "raw")
_TURN_TEXTS = ("id", "at", "branch", "key", "user")


def records() -> Iterator[Json]:
    """Yield the store: tombstones first, so that a restore honours them throughout."""
    yield {"kind": _KIND, "v": FORMAT, "at": clock.iso()}
    yield {
        "kind": "projects",
        "former": files.read_state(project.registry_path(), former={})["former"],
    }
    yield from ({"kind": "tombstone", "record": r} for r in files.read_records(tombstones.path()))
    yield from ({"kind": "history", "record": record} for record in history.read())
    for name in ("MEMORY.md", "memory_summary.md", *_stored_files()):
        if os.path.exists(paths.store(name)):
            yield {"kind": "file", "name": name, "text": redact(files.read_text(paths.store(name)))}
    for chat in chats.every():
        facts = {
            "host": chat.host,
            "session": chat.session,
            "project": chat.tag,
            "cwd": chat.workspace,
        }
        yield {"kind": "chat", **facts}
        yield from ({"kind": "turn", **_portable(vars(turn))} for turn in chat.turns())
    yield {"kind": "end"}


def _stored_files() -> list[str]:
    walks = (found for folder in _FOLDERS for found in os.walk(paths.store(folder)))
    found = (os.path.join(folder, name) for folder, _, names in walks for name in names)
    kept = (path for path in found if not path.endswith((".lock", ".tmp")))
    return sorted(os.path.relpath(path, paths.store()).replace(os.sep, "/") for path in kept)


def _portable(turn: Json) -> Json:
    """Keep what was said. Marks for uploading and learning belong to the old machine."""
    texts = {key: redact(as_str(turn.get(key))) for key in _TURN_TEXTS}
    return {
        **texts,
        **{key: [*map(redact, strings(turn.get(key)))] for key in ("replies", "trace")},
    }


def _read(path: str) -> Iterator[Json]:
    with rows.open_rows(path) as file:
        yield from (rows.parse(line) for _, line in rows.lines(file) if line.strip())


def is_export(path: str) -> bool:
    return next(_read(path), {}).get("kind") == _KIND


def restore(path: str) -> tuple[int, int]:
    """Merge an export into the store. Return the numbers of new notes and turns."""
    version = next(_read(path)).get("v")
    if version not in (FORMAT, str(FORMAT)):
        raise CuecardError(f"{path} has export format {version}: update Cuecard")
    store.prepare()
    parts: dict[str, list[Json]] = {}
    for record in _read(path):
        if record.get("kind") != "turn":
            parts.setdefault(as_str(record.get("kind")), []).append(record)
    if "end" not in parts or parts.keys() - _RECORDS:
        raise CuecardError(f"{path} is cut short or damaged, so nothing was imported: export again")
    _restore_projects(parts.get("projects", []))
    _merge_records(tombstones.path(), parts.get("tombstone", []))
    texts = {as_str(r.get("name")): redact(as_str(r.get("text"))) for r in parts.get("file", [])}
    with locks.lane("capture"):
        turns = _restore_turns(path)
    return _restore_notes(texts, parts.get("history", [])), turns


def _restore_projects(found: list[Json]) -> None:
    with locks.Brief("projects"):
        known = files.read_state(project.registry_path(), former={})
        for record in found:
            known["former"] = {**as_dict(record.get("former")), **known["former"]}
        files.write_state(project.registry_path(), known, durable=True)


def _merge_records(path: str, wrapped: list[Json]) -> None:
    """Put records that we lack before our own, which stay the latest word."""

    def identity(record: Json) -> str:
        sides = [as_dict(record.get(side)).get("id") for side in ("new", "old")]
        return jsontext.dumps([record.get("batch"), record.get("kind"), record.get("id"), sides])

    own = files.read_records(path)
    known = set(map(identity, own))
    found = (as_dict(record.get("record")) for record in wrapped)
    if new := [record for record in found if identity(record) not in known]:
        files.write_records(path, new + own)


def _restore_turns(path: str) -> int:
    gone, added = tombstones.Tombstones(), 0
    chat, known = None, set()
    lines: list[Json] = []
    for record in _read(path):
        if record.get("kind") == "turn":
            line = _portable(record)
            if chat and line["id"] not in known and gone.allow(chat.tag, chat.session, line):
                lines.append(line)
            continue
        if chat and lines:
            chat.append(lines, durable=False)
        added, lines = added + len(lines), []
        if record.get("kind") == "chat":
            host, session, tag, cwd = (
                as_str(record.get(k)) for k in ("host", "session", "project", "cwd")
            )
            chat = chats.of_session(project.Project(cwd, {"tag": tag}), host, session)
            known = set(chat.raw_lines_by_id())
    return added


def _restore_notes(texts: dict[str, str], changes: list[Json]) -> int:
    theirs, gone = texts.pop("MEMORY.md", ""), tombstones.Tombstones()

    def edit(draft: notes.Draft) -> int:
        lines, past = theirs.rstrip("\n").split("\n"), history.read()
        removed = {note["id"] for note in history.gone(past, draft.notes)}
        found = registry.parse(lines)
        scoping.assign(found)
        wanted = [
            note
            for note in found
            if note.id not in draft.live
            and note.id not in removed
            and not gone.since("project", note.scope)
        ]
        if theirs and not draft.notes and wanted == found and not os.path.exists(notes.path()):
            files.write(notes.path(), theirs)
            return len(found)
        for note in wanted:
            draft.add(note, lines=None if note.is_ours else lines[note.span[0] : note.span[1]])
        return len(wanted)

    def the_rest() -> None:
        _restore_files(texts, gone)
        erased = {
            record["old"].get("id") for record in history.read() if not record["old"].get("text")
        }
        ids = (as_dict(as_dict(change.get("record")).get("new")).get("id") for change in changes)
        _merge_records(
            history.path(), [c for c, name in zip(changes, ids) if not name or name not in erased]
        )

    return notes.change("import", edit, then=the_rest)


def _restore_files(texts: dict[str, str], gone: tombstones.Tombstones) -> None:
    summary.merge(texts.pop("memory_summary.md", ""))
    extractions = {
        name: jsontext.object_in(text) for name, text in texts.items() if name.endswith(".json")
    }
    for name, fields in extractions.items():
        if gone.since("chat", as_str(fields.get("session_id"))):
            del texts[name]
            texts.pop(f"rollout_summaries/{fields.get('rollout_slug')}.md", None)
    for name, text in texts.items():
        *folders, last = name.split("/")
        stem, suffix = os.path.splitext(last)
        target = paths.store(
            *map(safe_name, folders), safe_name(stem) + "." + safe_name(suffix[1:])
        )
        if folders[:1] and folders[0] in _FOLDERS and not os.path.exists(target):
            files.write(target, text)
