"""Stage-1 files, which hold what a model took from a chat, in cursor-memory's formats."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable

from cuecard.base import clock, config_files, files, jsontext
from cuecard.base.digest import safe_name, sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import dicts
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.model.changes import Item
from cuecard.model.erasures import Erasure
from cuecard.store import layout, log


class Extraction(Record, unstored=("path", "digest")):
    """cursor-memory wants every value to be a string."""

    session_id: str = ""
    cwd: str = ""
    ts: str = ""
    outcome: str = ""
    rollout_slug: str = ""
    rollout_summary: str = ""
    raw_memory: str = ""
    # Ours alone.
    host: str = ""
    project: str = ""
    route: str = ""
    items: str = ""  # A JSON list.
    # The file as it was read.
    path: str = ""
    digest: str = ""

    @property
    def session(self) -> str:
        return self.session_id or os.path.basename(self.path).removesuffix(".json")

    @property
    def link(self) -> str:
        """How cursor-memory's notes point to this chat."""
        return f"{layout.CHAT_SUMMARIES.name}/{self.rollout_slug}.md"

    def learned(self) -> list[Item]:
        """Return the items. Of cursor-memory's files those are the bullets."""
        try:
            return [Item.from_json(item) for item in dicts(jsontext.loads(self.items))]
        except ValueError:
            body = re.sub(r"(?s)\A---\n.*?\n---\n", "", self.raw_memory.replace("\r", ""))
            bullets = map(str.strip, re.split(r"(?m)^[-*+] ", re.sub(r"(?m)^#.*", "", body)))
            return [Item(kind="fact", text=redact(text)) for text in bullets if text]


def pending_folder() -> str:
    return layout.EXTRACTIONS.path("stage1")


def quarantined() -> list[str]:
    return files.listing(layout.EXTRACTIONS.path("quarantine"))


def digest_of(path: str) -> str:
    return sha(files.read_bytes(path), 16)


def read(path: str) -> Extraction:
    digest = digest_of(path)  # First, so that a change meanwhile is not taken as consumed.
    found = config_files.read(path)
    if not any(isinstance(found.get(key), str) for key in ("raw_memory", "rollout_summary")):
        raise CuecardError(f"{path} has neither raw_memory nor rollout_summary")
    return Extraction.from_json(found).replace(path=path, digest=digest)


def _readable(found: list[str]) -> list[Extraction]:
    extractions = []
    for path in found:
        with contextlib.suppress(CuecardError):
            extractions.append(read(path))
    return extractions


def pending() -> list[Extraction]:
    return _readable(files.listing(pending_folder(), ".json"))


def processed() -> list[Extraction]:
    found = files.beneath(layout.EXTRACTIONS.path("processed"))
    return _readable([path for path in found if path.endswith(".json")])


def every() -> list[Extraction]:
    return pending() + processed()


def quarantine_unreadable() -> None:
    for path in files.listing(pending_folder(), ".json"):
        try:
            read(path)
        except CuecardError as error:
            if not os.path.exists(path + ".lock"):  # cursor-memory may still be writing it.
                files.move_into(layout.EXTRACTIONS.path("quarantine", digest_of(path)), path)
                log.write("consolidate", f"quarantined: {error}")


def archive(path: str, digest: str, run: str) -> None:
    """Move a file away if it is still the version that was consumed."""
    if os.path.exists(path) and digest_of(path) == digest:
        files.move_into(layout.EXTRACTIONS.path("processed", run), path)


def summary_path(slug: str) -> str:
    return layout.CHAT_SUMMARIES.path(safe_name(slug) + ".md")


def save(about: Extraction, items: list[Item]) -> None:
    """Add to a chat's pending file. Saving the same result again changes nothing."""
    path = os.path.join(pending_folder(), safe_name(about.session_id) + ".json")
    summary = about.rollout_summary
    words = re.sub("[^a-z0-9]+", "-", about.rollout_slug.lower())[:60].strip("-")
    slug = f"{words or 'chat'}-{sha(about.session_id + summary, 6)}"
    for earlier in _readable([path]):
        items = [item for item in earlier.learned() if item not in items] + items
        slug = earlier.rollout_slug or slug
        if summary in earlier.rollout_summary:
            summary = earlier.rollout_summary
        else:
            summary = f"{earlier.rollout_summary}\n\n{summary}".strip()
    heading = f"---\ncwd: {about.cwd}\noutcome: {about.outcome}\n---\n\n## Task 1: {slug}\n"
    saved = about.replace(
        ts=clock.iso(),
        rollout_slug=slug,
        rollout_summary=summary,
        raw_memory=heading + "\n".join(f"- {item.text}" for item in items),
        items=jsontext.dumps([item.to_json() for item in items]),
    )
    files.write(path, config_files.render(saved.to_json()))
    if summary:
        files.write(summary_path(slug), summary + "\n")


def remove(extraction: Extraction) -> None:
    if extraction.rollout_slug:
        files.remove(summary_path(extraction.rollout_slug))
    files.remove(extraction.path)


def write_overview() -> None:
    """Rebuild raw_memories.md from the pending files."""
    lines = ["# Raw memories", ""]
    extractions = pending()
    if extractions:
        lines.append("Merged stage-1 outputs (stable session-id order).")
    else:
        lines.append("_No pending stage-1 extractions._")
    for found in extractions:
        facts = {
            "rollout_summary_file": found.rollout_slug and found.link,
            "cwd": found.cwd,
            "outcome": found.outcome,
            "updated_at": found.ts,
        }
        lines += ["", f"## {found.session}", found.raw_memory.strip() or "_No raw_memory._"]
        lines += [f"{key}: {value}" for key, value in facts.items() if value]
        lines.append("---")
    files.write(layout.OVERVIEW.path(), "\n".join(lines) + "\n")


def erase(erasure: Erasure, scope_of: Callable[[Extraction], str]) -> None:
    for extraction in every():
        cited = {turn for item in extraction.learned() for turn in item.turns}
        is_in_project = bool(erasure.projects) and scope_of(extraction) in erasure.projects
        if is_in_project or extraction.session in erasure.sessions or cited & erasure.turns:
            remove(extraction)
    if os.path.exists(layout.OVERVIEW.path()):
        write_overview()
    files.remove(layout.BRIEFING.path())
