"""`doctor`'s checks of MEMORY.md: the lines that may not mean what their writer thinks."""

from __future__ import annotations

import os
from collections.abc import Iterator

from cuecard.config import projects
from cuecard.doctor.findings import Finding, warn
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL
from cuecard.notes import notebook, outline
from cuecard.notes.drafts import Draft
from cuecard.store import health, layout

_MOST_LINES = 10


def run() -> Iterator[Finding]:
    path = layout.NOTES.path()
    if not os.path.lexists(path) and notebook.last_saved():
        yield warn("notes", f"{path} is gone", "`cuecard undo` brings its notes back")
    if (saving := health.of("history")).failures:
        yield warn("notes", saving.why, f"move {layout.GIT.path()} away: a new history then starts")
    draft = Draft()
    doubts = [*_marks(draft.lines), *_unplaced(draft.notes)]
    for number, problem, fix in doubts[:_MOST_LINES]:
        yield warn("notes", f"{path}, line {number + 1}: {problem}", fix)


def _marks(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    asides = outline.asides(lines)
    for number, line in enumerate(lines):
        if line.startswith("<<<<<<< "):
            yield number, "a merge conflict, whose two sides both count", "keep one of them"
        elif number not in asides and line.lstrip().startswith(("```", "~~~")):
            yield number, "a code fence that is never closed, and so is ignored", "close it"


def _unplaced(notes: list[Note]) -> Iterator[tuple[int, str, str]]:
    seen = {scope for project in projects.known().values() for scope in project.scopes}
    firsts = {(note.scope, note.section): note for note in reversed(notes) if not note.is_ours}
    for (scope, section), note in firsts.items():
        name = scope.partition(":")[2]
        if name and scope not in seen:
            problem = f"no project, or more than one, is called {name}, so none sees this note"
            yield note.span[0], problem, f"run `cuecard adopt {name}` in the one that you mean"
        elif scope == GLOBAL and section not in ("", "group", *outline.SECTIONS):
            problem = f'"{section}" is no known project, so every project sees this note'
            yield note.span[0], problem, "move it under its project, or under ## preferences"
