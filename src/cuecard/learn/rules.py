"""How a rule that the user did not save themselves joins the others.

Only an exact duplicate is merged. Whether two rules disagree is for a model, or the user, to say.
"""

from __future__ import annotations

from cuecard.base import clock
from cuecard.chats import outright
from cuecard.config.projects import Project
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.model.turns import Turn
from cuecard.notes import history, notebook, ownership
from cuecard.notes.drafts import Draft
from cuecard.recall import announcements


def adopt(draft: Draft, rule: Note, scopes: list[str], why: Change) -> Note:
    """Add a rule, unless it is there already. Return the note that now stands for it."""
    if same := draft.same_as(rule, [GLOBAL] if rule.scope == GLOBAL else scopes):
        return _repeat(draft, same, rule, why)
    draft.add(rule, why)
    announcements.post_rule(rule)
    return rule


def _repeat(draft: Draft, old: Note, repeat: Note, why: Change) -> Note:
    """Said again, a rule is the newest one, and so wins over any that came between."""
    is_own = old.id in ownership.users_own([old], history.read())
    if is_own and not old.is_rule:
        return old  # They chose that it be a mere note.
    merged = old.merged_with(repeat).replace(date=max(old.date, repeat.date), is_ours=True)
    if is_own:
        merged.source = ownership.USER
    elif repeat.is_rule:
        merged = merged.replace(text=repeat.text, standing="rule", against=[])
    if merged != old:
        draft.replace(old, merged, why.replace(op="update"))
    if merged.standing != old.standing:
        announcements.post_rule(merged)
    return merged


def take_stated(project: Project, session: str, turns: list[Turn]) -> None:
    """Keep the rules and notes that new turns state outright. Doing so twice adds nothing."""
    stated = []
    for turn in turns:
        for said in outright.find(turn.user):
            note = notebook.new(said.text, project.tag, ownership.STATED, standing=said.standing)
            stated.append(note.replace(turns=[turn.id], session=session, date=turn.at))

    def edit(draft: Draft) -> None:
        removed = {r.note.id: r for r in history.gone(history.read(), draft.notes)}
        for note in stated:
            # It may have been forgotten while its turn was still running.
            removal = removed.get(note.id)
            is_later = removal and note.date < removal.at <= clock.horizon()
            if is_later or (removal and note.turns[0] in removal.note.turns):
                continue
            why = Change(op="add", quote=note.text)
            if note.is_rule:
                adopt(draft, note, project.scopes, why)
            elif not draft.same_as(note, project.scopes):
                draft.add(note, why)

    if stated and project.tag != NOWHERE:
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
