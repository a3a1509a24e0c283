"""Checking a project's notes against its repository. The worker and `sync` do it, never a hook."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.text import unique
from cuecard.config.projects import Project
from cuecard.model.notes import Note
from cuecard.notes import notebook
from cuecard.notes.citations import branches, commits, names, sightings
from cuecard.notes.citations.branches import Branches
from cuecard.notes.citations.names import Name
from cuecard.notes.citations.sightings import Sighting, Sightings
from cuecard.store import layout

_MOST_PAST_COMMITS = 10


def check(project: Project) -> None:
    """It costs one call of git, unless a branch or the notes have changed."""
    notes_stamp = files.stamp(layout.NOTES.path())
    if not (notes_stamp and os.path.exists(os.path.join(project.base, ".git"))):
        return
    with sightings.lock():
        now = branches.read(project.base)
        seen = sightings.read(project.tag)
        scopes = project.own_scopes
        stamp = sha(f"{now!r} {notes_stamp} {scopes}", 16)
        is_older_clone = now.newest < seen.newest and seen.clone != project.base
        if stamp == seen.stamp or (is_older_clone and os.path.isdir(seen.clone)):
            return
        seen = seen.replace(stamp=stamp, clone=project.base, newest=now.newest)
        notes = [note for note in notebook.load() if note.scope in scopes]
        try:
            seen = _Check(project.base, now, seen).run(notes)
        finally:
            # If git failed, the marks stay as they were, and it is not asked again at every turn.
            sightings.save(project.tag, seen)


class _Check:
    def __init__(self, folder: str, now: Branches, before: Sightings) -> None:
        self.folder = folder
        self.now = now
        self.before = before
        self.answers: dict[str, list[str]] = {}
        self.held: dict[str, set[str]] = {}  # By branch, the main one first.

    def run(self, notes: list[Note]) -> Sightings:
        cited = {note.id: names.cited_by(note) for note in notes}
        self._look_at_branches([name for own in cited.values() for name in own])
        known = self._when_written(notes, cited) | self.before.by_note
        by_note: dict[str, dict[str, Sighting]] = {}
        for note_id, own in cited.items():
            by_note[note_id] = {}
            for name in own:
                if sighting := self._sighting(name, known.get(note_id, {}).get(name.key)):
                    by_note[note_id][name.key] = sighting.replace(written=name.written)
        return self.before.replace(by_note=by_note, answers=self.answers)

    def _look_at_branches(self, wanted: list[Name]) -> None:
        homes = [one.branch for own in self.before.by_note.values() for one in own.values()]
        for branch in unique([self.now.main, *self.now.open, *homes]):
            if tips := self.now.tips.get(branch):
                self.held[branch] = {key for tip in tips for key in self._having(tip, wanted)}
                if branch == self.now.main:
                    wanted = [name for name in wanted if name.key not in self.held[branch]]

    def _having(self, commit: str, wanted: list[Name]) -> list[str]:
        question = sha(f"{commit} {sorted({name.key for name in wanted})}", 16)
        answer = self.answers.get(question, self.before.answers.get(question))
        if answer is None:
            answer = sorted(commits.having(self.folder, commit, wanted))
        self.answers[question] = answer
        return answer

    def _sighting(self, name: Name, last: Sighting | None) -> Sighting | None:
        """Only the main branch, or else the one where a name was seen, can lose it."""
        holders = [branch for branch, held in self.held.items() if name.key in held]
        if last and last.branch in self.held and self.now.main not in holders:
            return last.replace(is_gone=last.branch not in holders)
        return Sighting(branch=holders[0]) if holders else last

    def _when_written(
        self, notes: list[Note], cited: dict[str, list[Name]]
    ) -> dict[str, dict[str, Sighting]]:
        """What a note cites may have gone before its first check, so ask the commit of its day."""
        present = {key for held in self.held.values() for key in held}
        absent = {
            note.id: [name for name in cited[note.id] if name.key not in present]
            for note in notes
            if note.id not in self.before.by_note
        }
        new = [note for note in notes if absent.get(note.id) and note.date]
        if not (new and self.now.main):
            return {}
        tip = self.now.tips[self.now.main][0]
        history = branches.history(self.folder, tip)
        by_commit: dict[str, list[str]] = {}
        for note in sorted(new, key=lambda note: note.date, reverse=True):
            commit = next((name for at, name in history if at[:19] <= note.date[:19]), tip)
            if commit != tip:
                by_commit.setdefault(commit, []).append(note.id)
        found = {}
        for commit, ids in list(by_commit.items())[:_MOST_PAST_COMMITS]:
            had = commits.having(self.folder, commit, [name for one in ids for name in absent[one]])
            for one in ids:
                found[one] = {key: Sighting(branch=self.now.main) for key in had}
        return found
