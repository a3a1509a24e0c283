"""The scope of bullets that do not state one: typed by hand, or left by cursor-memory."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Sequence

from cuecard.base import paths
from cuecard.config import projects
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.notes import outline, stage1
from cuecard.notes.skimming import Entry
from cuecard.notes.stage1 import Extraction

_PATH = r"((?:~|/?[A-Za-z]:)?[/\\][^`;()\n]*?)"
_STATED_FOLDER = re.compile(
    rf"^\(`?{_PATH}`?\)|\b(?:cwd|repo)[:=] ?`?{_PATH}[.,]?(?:[`;)]| [—–-] |\. |$)"
)
_ANY_FOLDER = re.compile(r"(?<![\w.:/])(?:~|[A-Za-z]:)?[/\\][\w.@+-]+(?:[/\\][\w.@+-]+)+")
_LINK = re.compile(r"rollout_summaries/([\w.-]+)\.md")


def label(text: str) -> str:
    """Return the word that may name a project: `shop/e2e` and `shop migrations` give `shop`."""
    return re.split(r"[\s/:,(]", text.strip("`*[] ").lower())[0].strip("`*[]")


def assign(notes: Sequence[Entry]) -> dict[str, str]:
    """Give every note a scope. Return the scopes of the project names that were met."""
    unscoped = [note for note in notes if not note.scope and isinstance(note, Note)]
    if not unscoped:
        return {}
    scope_of = functools.cache(scope_of_folder)
    sources = _folders_by_summary()
    folders = {paths.last_part(folder).lower(): folder for folder in sources.values()}
    candidates = [note for note in unscoped if note.section != "preferences"]
    # A note that states its folder also shows what that project is called.
    for note in candidates:
        if folder := _stated_folder(note):
            note.scope = scope_of(folder)
            folders[paths.last_part(folder).lower()] = folder
            if note.section == "projects" and _name(note):
                folders[_name(note)] = folder
    names = {name: scope_of(folder) for name, folder in folders.items()}
    known = {name for project in projects.known().values() for name in project.names}
    for note in candidates:
        if note.section in known and note.section not in outline.SECTIONS:
            note.scope = note.scope or projects.name_scope(note.section)
        elif _name(note) not in known and _name(note) not in names:
            note.scope = note.scope or note.outer_scope
    for note in candidates:
        if note.section == "projects" and _name(note) and not note.scope:
            names.setdefault(_name(note), _named_scope(note, sources))
    for note in candidates:
        note.scope = note.scope or names.get(_name(note), "") or _mentioned(note, folders, names)
    for note in unscoped:
        note.scope = note.scope or GLOBAL
    return names


def _name(note: Note) -> str:
    if note.section == "projects" and note.context:
        return label(note.context)
    return label(note.topic)


def _stated_folder(note: Note) -> str:
    found = _STATED_FOLDER.search(note.text[:500]) or _STATED_FOLDER.search(note.context[:500])
    if not found:
        return ""
    folder = (found[1] or found[2]).strip()
    if not (found[1] or os.path.isdir(folder)):
        folder = folder.split()[0]  # With no bracket to end it, the sentence may run on.
    return paths.normalise(folder)


def _named_scope(note: Note, sources: dict[str, str]) -> str:
    for slug in _LINK.findall(note.text):
        if slug in sources:
            return scope_of_folder(sources[slug])
    return projects.name_scope(_name(note))


def _mentioned(note: Note, folders: dict[str, str], names: dict[str, str]) -> str:
    for path in _ANY_FOLDER.findall(note.text):
        for name, folder in folders.items():
            if paths.matches(folder, paths.normalise(path.rstrip("."))):
                return names[name]
    return ""


def scope_of_folder(folder: str) -> str:
    if os.path.isdir(folder):
        return projects.find(folder).tag
    return projects.name_scope(paths.last_part(folder))


def of_extraction(extraction: Extraction) -> str:
    if extraction.project or not extraction.cwd:
        return extraction.project or NOWHERE
    return scope_of_folder(paths.normalise(extraction.cwd))


def _folders_by_summary() -> dict[str, str]:
    """Map each rollout summary to the folder of its chat; only stage-1 files say."""
    return {found.rollout_slug: paths.normalise(found.cwd) for found in stage1.every() if found.cwd}
