"""A project at a glance: what a new chat is told, what waits for the user, and what came of it."""

from __future__ import annotations

import contextlib

from cuecard.base import record_files
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.text import unique
from cuecard.config import policy
from cuecard.config.policy import Policy
from cuecard.doctor import lately
from cuecard.notes.index import note_index
from cuecard.pitfalls import pitfall_keeping
from cuecard.pitfalls.pitfall_keeping import Pitfall
from cuecard.recall import opening
from cuecard.remote import accounts, blocks, mailbox
from cuecard.team import telling
from cuecard.viewer import given, pitfalls, project_list, review, team
from cuecard.viewer.requests import Request

_MOST_LISTED = 3


def of_project(request: Request) -> Json:
    project = request.project
    permits = policy.for_project(project)
    note_index.refresh()
    known_pitfalls = pitfall_keeping.catch_up(project)
    return {
        "name": project.name,
        "folder": project_list.folder_of(project),
        "stopped": permits.may_recall.reason,
        "opening": given.shown(_opening(permits), project),
        "waiting": _waiting(request, known_pitfalls),
        "days": [{"day": day, **did.to_json()} for day, did in lately.by_day(project).items()],
    }


def _opening(permits: Policy) -> str:
    if not permits.may_recall:
        return ""
    texts = [opening.for_new_chat(permits.project).text]
    with contextlib.suppress(CuecardError, OSError):  # What waits says why.
        texts.append(telling.for_new_chat(permits.project))
    return "\n".join(unique([*texts, _profile(permits)]))


def _profile(permits: Policy) -> str:
    """Return it as the last chat fetched it. The viewer never asks Supermemory."""
    link = accounts.link(permits)
    if not (link and link.settings.inject_profile):
        return ""
    path = mailbox.profile_path(link.account.fingerprint, link.tag)
    cached = record_files.read(mailbox.Profile, path)
    if not cached.fetched:
        return ""
    return blocks.profile(permits.project.name, link.tag, cached, link.settings)


def _waiting(request: Request, known_pitfalls: list[Pitfall]) -> Json:
    cases = []
    with contextlib.suppress(CuecardError, OSError):  # The problem says why.
        cases = review.cases_in(request)
    pressing = [review.row(case) for case in cases if case.reason != "learned"]
    # They keep coming back, and have no way round that an agent may be told.
    untold = [one for one in known_pitfalls if len(one.sessions) > 1 and not one.safe_ways]
    unmuted = [row for row in pitfalls.rows(untold, request.project) if not row["is_muted"]]
    problem, _ = team.troubles_in(request.project)
    return {
        "problem": problem,
        "review": _first_of(pressing),
        "pitfalls": _first_of(unmuted),
        "new_rules": len(cases) - len(pressing),
    }


def _first_of(rows: list[Json]) -> Json:
    return {"total": len(rows), "items": rows[:_MOST_LISTED]}
