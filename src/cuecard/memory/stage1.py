"""Stage-1 files and rollout summaries, in cursor-memory's formats.

We add `host`, `project`, `route` and `items` (a JSON list in a string: every value is one).
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuecard.core import clock, config_files, files, jsontext, log, paths
from cuecard.core.digest import safe_name, sha
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_str, dicts
from cuecard.core.redact import redact

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_KEYS = (
    "session_id", "cwd", "ts", "outcome", "rollout_slug", "rollout_summary", "raw_memory", "host",
    "project", "route", "items",
)  # fmt: skip


@dataclass
class Extraction:
    path: str
    digest: str
    fields: dict[str, str]

    def __getitem__(self, key: str) -> str:
        return self.fields.get(key, "")

    @property
    def session(self) -> str:
        return self["session_id"] or os.path.basename(self.path).removesuffix(".json")

    def items(self) -> list[Json]:
        """Return what was learned. Of cursor-memory's files that is each bullet."""
        try:
            return dicts(jsontext.loads(self["items"]))
        except ValueError:
            body = re.sub(r"(?s)\A---\n.*?\n---\n", "", self["raw_memory"].replace("\r", ""))
            bullets = re.split(r"(?m)^[-*+] ", re.sub(r"(?m)^#.*", "", body))
            return [
                {"kind": "fact", "text": redact(text.strip())} for text in bullets if text.strip()
            ]


def digest_of(path: str) -> str:
    return sha(files.read_bytes(path), 16)


def read(path: str) -> Extraction:
    digest, found = digest_of(path), config_files.read(path)
    if not any(isinstance(found.get(key), str) for key in ("raw_memory", "rollout_summary")):
        raise CuecardError(f"{path} has neither raw_memory nor rollout_summary")
    return Extraction(path, digest, {key: as_str(found.get(key)) for key in _KEYS})


def _readable(found: list[str]) -> list[Extraction]:
    extractions = []
    for path in found:
        try:
            extractions.append(read(path))
        except CuecardError:
            continue
    return extractions


def _pending_paths() -> list[str]:
    return files.listing(paths.store("raw", "stage1"), ".json")


def pending() -> list[Extraction]:
    return _readable(_pending_paths())


def processed() -> list[Extraction]:
    runs = files.listing(paths.store("raw", "processed"))
    return _readable([path for run in runs for path in files.listing(run, ".json")])


def quarantine_unreadable() -> None:
    for path in _pending_paths():
        try:
            read(path)
        except CuecardError as error:
            if not os.path.exists(path + ".lock"):
                _move(path, paths.store("raw", "quarantine", digest_of(path)))
                log.write("consolidate", f"quarantined: {error}")


def adopt_early_queue() -> None:
    """Turn the one queue file of cursor-memory's first releases into stage-1 files."""
    if not os.path.exists(queue := paths.store("raw", "pending.jsonl")):
        return
    for record in files.read_records(queue):
        if text := redact(as_str(record.get("description"), record.get("task"))):
            fields = {key: as_str(record.get(key)) for key in _KEYS if key != "items"}
            fields["session_id"] = fields["session_id"] or sha(fields["cwd"], 16)
            save(fields, [{"kind": "fact", "text": text, "at": fields["ts"]}])
    _move(queue, paths.store("raw", "processed", digest_of(queue)))


def _move(path: str, folder: str) -> None:
    files.make_folder(folder)
    files.replace(path, os.path.join(folder, os.path.basename(path)))


def archive(path: str, digest: str, run: str) -> bool:
    """Move a file away if it is still the version that was consumed."""
    if consumed := os.path.exists(path) and digest_of(path) == digest:
        _move(path, paths.store("raw", "processed", run))
    return consumed


def summary_path(slug: str) -> str:
    return paths.store("rollout_summaries", safe_name(slug) + ".md")


def save(fields: dict[str, str], items: list[Json]) -> None:
    """Add to a chat's pending file. Saving the same result again changes nothing."""
    path = paths.store("raw", "stage1", safe_name(fields["session_id"]) + ".json")
    slug = re.sub("[^a-z0-9]+", "-", fields["rollout_slug"].lower())[:60].strip("-") or "chat"
    summary = fields["rollout_summary"]
    slug = f"{slug}-{sha(fields['session_id'] + summary, 6)}"
    for earlier in _readable([path]):
        items = [*(item for item in earlier.items() if item not in items), *items]
        slug = earlier["rollout_slug"] or slug
        kept = earlier["rollout_summary"]
        summary = kept if summary in kept else f"{kept}\n\n{summary}".strip()
    heading = f"---\ncwd: {fields['cwd']}\noutcome: {fields['outcome']}\n---\n\n## Task 1: {slug}\n"
    raw = heading + "\n".join(f"- {item['text']}" for item in items) if items else ""
    saved = {"rollout_slug": slug, "rollout_summary": summary, "raw_memory": raw, "ts": clock.iso()}
    files.write(path, config_files.render({**fields, **saved, "items": jsontext.dumps(items)}))
    if summary:
        files.write(summary_path(slug), summary + "\n")


def erase(extraction: Extraction) -> None:
    if extraction["rollout_slug"]:
        files.remove(summary_path(extraction["rollout_slug"]))
    files.remove(extraction.path)


def write_overview() -> None:
    """Rebuild raw_memories.md from the pending files."""
    blocks = ""
    for found in pending():
        slug = found["rollout_slug"]
        facts = {"rollout_summary_file": slug and f"rollout_summaries/{slug}.md"}
        facts |= {"cwd": found["cwd"], "outcome": found["outcome"], "updated_at": found["ts"]}
        lines = [f"{key}: {value}" for key, value in facts.items() if value]
        raw = found["raw_memory"].strip() or "_No raw_memory._"
        blocks += "\n".join(["", f"## {found.session}", raw, *lines, "---"])
    intro = "Merged stage-1 outputs (stable session-id order).\n"
    body = intro + blocks if blocks else "_No pending stage-1 extractions._\n"
    files.write(paths.store("raw_memories.md"), "# Raw memories\n\n" + body)
