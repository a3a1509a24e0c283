"""Living beside cursor-memory: its hooks, its locks, and the files that it left."""

from __future__ import annotations

import os

from cuecard.base import clock, config_files, files, jsontext, paths
from cuecard.base.digest import sha
from cuecard.base.jsontext import as_dict, first_str
from cuecard.base.redact import redact
from cuecard.config.settings import Settings
from cuecard.model.changes import Item
from cuecard.notes import stage1
from cuecard.notes.stage1 import Extraction
from cuecard.store import layout

_HOOK_SCRIPTS = ("memory-session-start.js", "memory-capture.js")
WAITING = (
    "cursor-memory's hooks are still installed, so Cuecard's model learning waits. "
    "`cuecard install` takes over from them."
)


def runs_its_hook(command: str) -> bool:
    return any(script in command for script in _HOOK_SCRIPTS)


def folder(*parts: str) -> str:
    return paths.home(".cursor", *parts)


def is_installed() -> bool:
    return runs_its_hook(
        jsontext.dumps(config_files.read_or_empty(folder("hooks.json")).get("hooks"))
    )


def lock_files(settings: Settings) -> dict[str, bool]:
    """Return each of its lock files, and whether it is fresh."""
    spans = dict.fromkeys(
        files.listing(stage1.pending_folder(), ".lock"), settings.extract_lock_stale_ms
    )
    if os.path.exists(layout.CURSOR_MEMORY_LOCK.path()):
        spans[layout.CURSOR_MEMORY_LOCK.path()] = settings.lock_stale_ms
    return {path: clock.within(files.modified(path), ms / 1000) for path, ms in spans.items()}


def mark_processed(transcript: str, session: str) -> None:
    """Keep its index of transcripts, so that going back to it repeats no work."""
    path = layout.TRANSCRIPT_INDEX.path()
    known = as_dict(config_files.read_or_empty(path).get("transcripts"))
    known[transcript] = {
        "mtimeMs": files.modified(transcript) * 1000,
        "sessionId": session,
        "processedAt": clock.iso(),
    }
    kept = {name: entry for name, entry in known.items() if os.path.exists(name)}
    files.write(path, config_files.render({"version": 1, "transcripts": kept}), durable=False)


def adopt_early_queue() -> None:
    """Turn the one queue file of its first releases into stage-1 files."""
    queue_path = layout.EXTRACTIONS.path("pending.jsonl")
    if not os.path.exists(queue_path):
        return
    for entry in map(jsontext.object_in, files.read_text(queue_path).split("\n")):
        if text := redact(first_str(entry, "description", "task")):
            about = Extraction.from_json({key: entry.get(key) for key in Extraction.stored_fields})
            about.session_id = about.session_id or sha(about.cwd, 16)
            stage1.save(about, [Item(kind="fact", text=text, at=about.ts)])
    digest = stage1.digest_of(queue_path)
    stage1.archive(queue_path, digest, run=digest)
