"""The small files that are written along with the note index, and spare most hooks SQLite."""

from __future__ import annotations

import os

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


def renew_markers() -> None:
    """Tell the installed commands which tables are empty, if those are up to date."""
    markers = {layout.NO_GUARDS.path(): ["guards"], layout.NO_FILE_NOTES.path(): ["files", "steps"]}
    for marker, kinds in markers.items():
        if _are_empty(kinds):
            files.write(marker, "", durable=False)
    _copy_notes_time()
    # Asked last, so that an edit in between is either seen here or newer than the markers.
    is_current = are_current()
    for marker, kinds in markers.items():
        if not (is_current and _are_empty(kinds)):
            files.remove(marker)


def _are_empty(kinds: list[str]) -> bool:
    return not any(os.path.exists(path(kind)) for kind in kinds)


def _copy_notes_time() -> None:
    copy = layout.NOTES_TIME.path()
    try:
        changed = os.stat(layout.NOTES.path()).st_mtime_ns
    except FileNotFoundError:
        files.remove(copy)
        return
    files.write(copy, "", durable=False)
    os.utime(copy, ns=(changed, changed))


def refresh() -> None:
    if not are_current():  # MEMORY.md was edited by hand.
        from cuecard.notes.index import note_index

        note_index.refresh_briefly()
