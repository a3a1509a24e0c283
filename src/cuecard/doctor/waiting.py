"""What waits for the user in a project."""

from __future__ import annotations

from cuecard.base.record import Record
from cuecard.learn.clashes import Clash
from cuecard.model.notes import Note
from cuecard.notes import history, ownership
from cuecard.notes.citations import marks
from cuecard.userdata.sync import lineage


class Waiting(Record):
    """A note counts once, under the heading that `review` gives it."""

    clashes: int
    sync_conflicts: int
    unconfirmed: int
    stale: int
    new_rules: int


def for_review(notes: list[Note]) -> list[Note]:
    """Return those in doubt, then the stale, then the rules that were learned."""
    rules = [note for note in notes if note.is_rule]
    others = {note.id for note in notes if not note.is_rule}
    own = ownership.users_own(rules, history.read_except(others)) if rules else set()
    gone = marks.read()
    doubtful = [note for note in notes if note.standing == "unconfirmed"]
    in_use = [note for note in notes if note.standing != "unconfirmed"]
    for note in in_use:
        note.missing = gone.of(note.id, note.text)
    stale = [note for note in in_use if note.missing]
    new = [rule for rule in rules if rule.id not in own and not rule.missing]
    return doubtful + stale + sorted(new, key=lambda note: -(note.times or 0))


def among(notes: list[Note], clashes: list[Clash]) -> Waiting:
    clashing = {clash.rule.id for clash in clashes}
    due = [note for note in for_review(notes) if note.id not in clashing]
    doubtful = [note for note in due if note.standing == "unconfirmed"]
    versions = lineage.read() if doubtful else lineage.Lineage()
    conflicts = sum(map(versions.is_conflict, doubtful))
    stale = sum(bool(note.missing) for note in due)
    return Waiting(
        clashes=len(clashing),
        sync_conflicts=conflicts,
        unconfirmed=len(doubtful) - conflicts,
        stale=stale,
        new_rules=len(due) - len(doubtful) - stale,
    )
