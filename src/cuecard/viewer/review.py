"""What waits in `cuecard review`, as the page shows it and settles it."""

from __future__ import annotations

from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.redact import redact
from cuecard.doctor import waiting
from cuecard.learn import clashes
from cuecard.learn.clashes import Clash
from cuecard.learn.ledger import lines
from cuecard.model.notes import Note, Standing
from cuecard.notes import notebook, settling
from cuecard.notes.citations import sightings
from cuecard.userdata.sync import lineage
from cuecard.viewer import notes, team
from cuecard.viewer.requests import Request

_MOST_QUOTES = 3


class _Case(Record):
    note: Note
    reason: str  # "clash", "conflict", "unconfirmed", "stale" or "learned".
    clashes: list[Clash] = []
    rivals: list[Note] = []  # The notes in force that it disagrees with.


def cases_in(request: Request) -> list[_Case]:
    """Return them in the order of `review`, each note once."""
    cases: dict[str, _Case] = {}
    _, contradicted = team.troubles_in(request.project)
    for clash in contradicted:
        case = cases.setdefault(clash.rule.id, _Case(note=clash.rule, reason="clash"))
        case.clashes.append(clash)
    # Copies, as `for_review` marks them, and other requests share these.
    here = {note.id: note.replace() for note in request.notes_here()}
    synced = lineage.read()
    for note in waiting.for_review(list(here.values())):
        reason = "conflict" if synced.is_conflict(note) else _reason(note)
        rivals = [here[name] for name in note.against if name in here]
        cases.setdefault(note.id, _Case(note=note, reason=reason, rivals=rivals))
    return list(cases.values())


def _reason(note: Note) -> str:
    if note.standing == "unconfirmed":
        return "unconfirmed"
    return "stale" if note.missing else "learned"


def _case(request: Request) -> _Case | None:
    return next((case for case in cases_in(request) if case.note.id == request.text("id")), None)


def row(case: _Case) -> Json:
    missing = list(map(redact, case.note.missing))
    return {**notes.row(case.note), "reason": case.reason, "missing": missing}


def listing(request: Request) -> Json:
    found = [case for case in cases_in(request) if request.is_found_in(case.note.text)]
    return request.page(found, row)


def details(request: Request) -> Json | None:
    case = _case(request)
    if not case:
        return None
    line = next((one for one in lines.read(request.project.tags) if one.id == case.note.id), None)
    tellings = line.tellings[-_MOST_QUOTES:] if line else []
    return {
        **row(case),
        "seen": _texts(case),
        "rivals": list(map(notes.row, case.rivals)),
        "contradicts": [clash.statement.to_json() for clash in case.clashes],
        "is_risky": bool(line and line.is_risky),
        "quotes": [telling.to_json() for telling in tellings if telling.quote],
    }


def _texts(case: _Case) -> str:
    return "\n".join(redact(note.text) for note in [case.note, *case.rivals])


def settle(request: Request) -> Json:
    case = _case(request)
    if not case:
        raise CuecardError("that has been settled already")
    if request.text("seen") != _texts(case):
        raise CuecardError("it was reworded meanwhile, so read it again")
    return {"batch": _carry_out(request.text("choice"), case, request)}


def _carry_out(choice: str, case: _Case, request: Request) -> str:
    """Return the batch, if undoing that would bring the case back as it was."""
    name = case.note.id
    if choice == "drop":
        return settling.drop(name)
    if choice == "instead":
        return settling.overturn(name, _standing_beside(case))
    if choice == "both":
        return notebook.rewrite(name, standing=_standing_beside(case))
    if choice == "note":
        return notebook.rewrite(name, standing="note")
    if choice == "keep":
        sightings.keep(name)
        return ""
    if choice != "rule":
        raise CuecardError("that is no way to settle a note")
    batch = notebook.rewrite(name, standing="rule")
    for clash in case.clashes:
        clashes.settle(request.project, clash)
    return "" if case.clashes else batch


def _standing_beside(case: _Case) -> Standing:
    """Another machine's version of a plain note must not become a rule."""
    is_plain = case.reason == "conflict" and not any(rival.is_rule for rival in case.rivals)
    return "note" if is_plain else "rule"
