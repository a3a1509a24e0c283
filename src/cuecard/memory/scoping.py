"""The scope of bullets that do not state one: typed by hand, or left by cursor-memory."""

from __future__ import annotations

import functools
import glob
import os
import re

from cuecard.core import files, paths, project
from cuecard.core.project import GLOBAL
from cuecard.memory.registry import ALWAYS, Note

_PATH = r"((?:~|/?[A-Za-z]:)?[/\\][^`;()\n]*?)"
_STATED_FOLDER = re.compile(
    rf"^\(`?{_PATH}`?\)|\b(?:cwd|repo)[:=] ?`?{_PATH}[.,]?(?:[`;)]| [—–-] |\. |$)"
)
_ANY_FOLDER = re.compile(r"(?<![\w.:/])(?:~|[A-Za-z]:)?[/\\][\w.@+-]+(?:[/\\][\w.@+-]+)+")
_LINK = re.compile(r"rollout_summaries/([\w.-]+)\.md")


def label(text: str) -> str:
    """Return the word that may name a project: `shop/e2e` and `shop migrations` give `shop`."""
    return re.split(r"[\s/:,(]", text.strip("`*[] ").lower())[0].strip("`*[]")


def assign(notes: list[Note]) -> dict[str, str]:
    """Give every note a scope. Return the scopes of the project names that were met."""
    unscoped = [note for note in notes if not note.scope]
    if not unscoped:
        return {}
    scope_of = functools.cache(_scope_of_folder)
    sources = _folders_by_summary()
    folders = {paths.last_part(folder).lower(): folder for folder in sources.values()}
    candidates = [note for note in unscoped if note.section != "preferences"]
    for note in candidates:
        if folder := _stated_folder(note):
            note.scope = scope_of(folder)
            folders[paths.last_part(folder).lower()] = folder
            if note.section == "projects" and _name(note):
                folders[_name(note)] = folder
    names = {name: scope_of(folder) for name, folder in folders.items()}
    for note in candidates:
        if note.section == "projects" and _name(note) and not note.scope:
            names.setdefault(_name(note), _named_scope(note, sources))
    for note in candidates:
        note.scope = note.scope or names.get(_name(note), "") or _mentioned(note, folders, names)
    for note in unscoped:
        note.scope = note.scope or GLOBAL
    return names


def _name(note: Note) -> str:
    topic = "" if note.topic.lower() == ALWAYS else note.topic
    return label(note.context if note.section == "projects" and note.context else topic)


def _stated_folder(note: Note) -> str:
    found = _STATED_FOLDER.search(note.text[:500]) or _STATED_FOLDER.search(note.context[:500])
    if not found:
        return ""
    folder = (found[1] or found[2]).strip()
    return paths.normalise(folder if os.path.isdir(folder) or found[1] else folder.split()[0])


def _named_scope(note: Note, sources: dict[str, str]) -> str:
    linked = [sources[slug] for slug in _LINK.findall(note.text) if slug in sources]
    return _scope_of_folder(linked[0]) if linked else project.name_scope(_name(note))


def _mentioned(note: Note, folders: dict[str, str], names: dict[str, str]) -> str:
    for path in _ANY_FOLDER.findall(note.text):
        for name, folder in folders.items():
            if paths.matches(folder, paths.normalise(path.rstrip("."))):
                return names[name]
    return ""


def _scope_of_folder(folder: str) -> str:
    if os.path.isdir(folder):
        return project.find(folder).tag
    return project.name_scope(paths.last_part(folder))


def scope_of_extraction(fields: dict[str, str]) -> str:
    if fields["project"] or not fields["cwd"]:
        return fields["project"] or project.NOWHERE
    return _scope_of_folder(paths.normalise(fields["cwd"]))


def _folders_by_summary() -> dict[str, str]:
    """Map each rollout summary to the folder of its chat; only stage-1 files say."""
    pattern = os.path.join(glob.escape(paths.store("raw")), "**", "*.json")
    found = (
        files.read_state(p, rollout_slug="", cwd="") for p in glob.glob(pattern, recursive=True)
    )
    return {s["rollout_slug"]: paths.normalise(s["cwd"]) for s in found if s["cwd"]}
