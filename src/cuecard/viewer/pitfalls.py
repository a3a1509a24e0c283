"""Pitfalls as the page shows them."""

from __future__ import annotations

from cuecard.base.jsontext import Json
from cuecard.config.projects import Project
from cuecard.pitfalls import corrections, pitfall_keeping, pitfall_lines
from cuecard.pitfalls.pitfall_keeping import Pitfall
from cuecard.pitfalls.ways_round import Way
from cuecard.recall import muting
from cuecard.viewer.requests import Request


def listing(request: Request) -> Json:
    """A lapsed one is listed too, as it is still told when its very error is back."""
    known = sorted(pitfall_keeping.every(request.project), key=lambda one: one.has_lapsed)
    found = [row for row in rows(known, request.project) if request.is_found_in(_searched(row))]
    return request.page(found, dict)


def _searched(row: Json) -> str:
    return " ".join(row[field] for field in ("id", "failed", "error", "worked"))


def rows(known: list[Pitfall], project: Project) -> list[Json]:
    muted = muting.among(project.tag, [one.id for one in known])
    return [
        {
            **one.shown(),
            "standing": _standing(one.ways[0].way or Way()),
            "has_lapsed": one.has_lapsed,
            "is_muted": one.id in muted,
        }
        for one in known
    ]


def details(request: Request) -> Json:
    pitfall = pitfall_keeping.find(request.text("id"), request.project)
    (row,) = rows([pitfall], request.project)
    safe = pitfall.safe_ways
    told = pitfall_lines.after_failure(pitfall.id, row["chats"], safe) if safe else ""
    return {**row, "told": told.partition("] ")[2]}  # Less its label.


def _standing(way: Way) -> str:
    if way.is_own:
        return "own"
    if way.may_be_told:
        return "told"
    return "unsafe" if way.dodges else "unjudged"


def correct(request: Request) -> Json:
    return {"was": corrections.correct(request.text("id"), request.project, request.text("text"))}
