"""The team's file as the page shows it. The page never writes to it."""

from __future__ import annotations

import contextlib

from cuecard.base import files
from cuecard.base.errors import CuecardError, explain
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.config import policy
from cuecard.config.projects import Project
from cuecard.learn import clashes
from cuecard.learn.clashes import Clash
from cuecard.model.agents_marks import TEAM_FILE
from cuecard.recall import muting
from cuecard.team import place, reading
from cuecard.team.reading import Line
from cuecard.viewer.requests import Request


def troubles_in(project: Project) -> tuple[str, list[Clash]]:
    """Return why the repository's files cannot be read, or else the rules that contradict them."""
    try:
        reading.read(project.root)
        return "", clashes.waiting(project)
    except (CuecardError, OSError) as error:
        return redact(explain(error)), []


def lines_of(project: Project) -> list[Line]:
    with contextlib.suppress(CuecardError, OSError):  # `troubles_in` says why.
        return reading.read(project.root)
    return []


def listing(request: Request) -> Json:
    project = request.project
    problem, contradicted = troubles_in(project)
    lines = lines_of(project)
    muted = muting.among(project.tag, [line.id for line in lines])
    rows = [{**_row(line), "is_muted": line.id in muted} for line in lines]
    return {
        "file": TEAM_FILE,
        "exists": place.is_in(project.root),
        "problem": problem,
        "stopped": policy.for_project(project).may_recall.reason,
        "has_conflict": bool(lines) and _has_conflict(project),
        "total": len(lines),
        "muted": len(muted),
        "lines": [row for row in rows if request.is_found_in(f"{row['id']} {row['text']}")],
        "clashes": list(map(_clash_row, contradicted)),
    }


def _has_conflict(project: Project) -> bool:
    text = files.read_text(reading.checked_path(project.root))
    return reading.has_conflict(text.split("\n"))


def _row(line: Line) -> Json:
    return {
        "id": line.id,
        "text": redact(line.text),
        "standing": line.standing,
        "guards": list(map(redact, line.guards + line.guard_paths)),
        "line": line.span[0] + 1,
    }


def _clash_row(clash: Clash) -> Json:
    rule = {"id": clash.rule.id, "text": redact(clash.rule.text)}
    return {"rule": rule, "statement": clash.statement.to_json()}
