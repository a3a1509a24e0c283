"""The small files that are written along with the note index, and spare most hooks SQLite."""

from __future__ import annotations

from cuecard.base import files
from cuecard.store import layout


def path(kind: str) -> str:
    return layout.INDEXES.path(f"{kind}.{layout.INDEX_SCHEMA}.table")


def sources_stamp() -> str:
    sources = (layout.NOTES, layout.SUMMARY, layout.HISTORY)
    stamp = " ".join(files.stamp(area.path()) for area in sources).strip()
    # A heading may come to name a project.
    return f"{stamp} {files.stamp(layout.PROJECTS.path())}" if stamp else ""


def are_current() -> bool:
    return files.read_text(path("stamp")) == sources_stamp()


def were_current_by(seconds: float) -> bool:
    return files.modified(path("stamp")) <= seconds and are_current()


def refresh() -> None:
    if not are_current():  # MEMORY.md was edited by hand.
        from cuecard.notes.index import note_index

        note_index.refresh_briefly()
