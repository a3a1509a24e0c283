"""How a rule that the user did not save themselves joins the others."""

from __future__ import annotations

import os

from cuecard.base import paths
from cuecard.base.text import unique
from cuecard.learn import instructions, stance
from cuecard.model.changes import Change
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.notes import history, notebook, ownership
from cuecard.recall import announcements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from cuecard.config.projects import Project
    from cuecard.model.notes import Note
    from cuecard.model.runs import ToolRun
    from cuecard.model.turns import Turn
    from cuecard.notes.drafts import Draft

_MANIFESTS = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "composer.json")


def folder_meant(text: str, project: Project, runs: Sequence[ToolRun] = ()) -> str:
    """Return the folder that "this package" means: the one open, or else the one worked in."""
    if not instructions.is_about_one_folder(text):
        return ""
    folder = project.workspace
    if folder == project.root:
        touched = [os.path.join(folder, path) for run in runs for path in run.paths]
        packages = {_package_of(path) for path in touched}
        folder = packages.pop() if len(packages) == 1 else ""
    if not folder.startswith(project.root + os.sep):
        return ""
    return folder[len(project.root) + 1 :].replace(os.sep, "/")


def _package_of(path: str) -> str:
    for folder in paths.upwards(os.path.dirname(path)):
        if any(os.path.exists(os.path.join(folder, name)) for name in _MANIFESTS):
            return folder
    return ""


def adopt(draft: Draft, rule: Note, scopes: list[str], why: Change) -> Note:
    """Add a rule, unless it repeats one. Return the note that now stands for it."""
    own = ownership.users_own(list(draft.live.values()), history.read())
    said = stance.of(rule.text)
    seen = [GLOBAL] if rule.scope == GLOBAL else scopes
    others = [
        note for note in draft.live.values() if note.scope in seen and note.standing != "note"
    ]
    same = draft.same_as(rule, seen)
    same = same or next((old for old in others if stance.repeats(said, stance.of(old.text))), None)
    if same:
        return _strengthen(draft, same, rule, why, is_own=same.id in own)
    opposed = [old for old in others if old.is_rule and stance.disagree(said, stance.of(old.text))]
    against = unique([*rule.against, *(old.id for old in opposed if old.id in own)])
    if against:
        rule = rule.replace(standing="unconfirmed", against=against)
    draft.add(rule, why)
    announcements.post_rule(rule)
    for old in opposed:
        if not against and old.scope == rule.scope:
            doubted = old.replace(standing="unconfirmed", against=[rule.id])
            draft.replace(old, doubted, why.replace(op="update", quote=""))
    return rule


def _strengthen(draft: Draft, old: Note, repeat: Note, why: Change, *, is_own: bool) -> Note:
    # The user's choice stands, also their choice that something be a mere note.
    if is_own and not (old.is_rule and repeat.source == "agent"):
        return old
    stronger = notebook.with_guards_of(old, repeat).replace(
        turns=unique(old.turns + repeat.turns),
        cues=notebook.clean_cues(old.cues + repeat.cues),
        session=old.session or repeat.session,
    )
    if not any(name in draft.live and draft.live[name].is_rule for name in old.against):
        stronger = stronger.replace(standing="rule", against=[])
    if is_own:
        stronger = stronger.replace(source=ownership.USER, is_ours=True)
    if notebook.with_guards_of(old, repeat) != old or (stronger != old and not is_own):
        draft.replace(old, stronger, why.replace(op="update"))
    if stronger.standing != old.standing:
        announcements.post_rule(stronger)
    return stronger


def take_stated(project: Project, session: str, turns: list[Turn]) -> None:
    """Keep the rules and notes that new turns state outright. Doing so twice adds nothing."""
    stated = []
    for turn in turns:
        for said in instructions.find(turn.user):
            scope = GLOBAL if instructions.is_for_every_project(said.text) else project.tag
            text = stance.with_folder(said.text, folder_meant(said.text, project, turn.runs))
            note = notebook.new(text, scope, ownership.STATED)
            note.standing = "rule" if said.is_rule else "note"
            if scope != NOWHERE:
                stated.append(note.replace(turns=[turn.id], session=session, date=turn.at))

    def edit(draft: Draft) -> None:
        removed = {r.note.id: r for r in history.gone(history.read(), draft.notes)}
        for note in stated:
            # It may have been forgotten while its turn was still running.
            removal = removed.get(note.id)
            if removal and (note.turns[0] in removal.note.turns or removal.at > note.date):
                continue
            why = Change(op="add", quote=note.text)
            if note.is_rule:
                adopt(draft, note, project.scopes, why)
            elif not draft.same_as(note, project.scopes):
                draft.add(note, why)

    if stated:
        notebook.change("stated in a chat", edit)


def take_from_agent(note: Note, project: Project, quote: str, replaces: list[str]) -> Note:
    """Save what an agent passed to `remember`, in the place of the notes that it overturns."""

    def edit(draft: Draft) -> Note:
        for old in [draft.find(name, project.scopes) for name in replaces]:
            draft.remove(old, Change(op="supersede"))
        if note.is_rule:
            return adopt(draft, note, project.scopes, Change(op="add", quote=quote))
        return notebook.add_once(draft, note, project.own_scopes)

    return notebook.change("remember", edit)
