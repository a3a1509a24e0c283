"""A checked answer, written down before anything changes.

So the next run finishes one that was killed, without another call.
"""

from __future__ import annotations

import os

from cuecard.base import clock, files, record_files
from cuecard.base.record import Record
from cuecard.base.text import count
from cuecard.learn import applying
from cuecard.model.changes import Change, Operation
from cuecard.model.erasures import Erasure
from cuecard.notes import history, notebook, stage1, summary, versions
from cuecard.notes.drafts import Draft
from cuecard.store import layout, log


class Source(Record):
    path: str = ""
    digest: str = ""
    upto: int = 0  # If the plan takes only its first items: how many.


class Plan(Record):
    run: str = ""
    project: str = ""
    scopes: list[str] = []
    steps: list[Operation] = []
    sources: list[Source] = []  # The extractions that it consumes.


class _LastRun(Record):
    at: str = ""
    archived: int = 0
    commits: dict[str, str] = {}  # By project.
    begun: dict[str, int] = {}  # How many of an extraction's items are folded in, by its digest.


def items_done(digest: str) -> int:
    return record_files.read(_LastRun, layout.LAST_CONSOLIDATION.path()).begun.get(digest, 0)


def last_commit(scope: str) -> str:
    return record_files.read(_LastRun, layout.LAST_CONSOLIDATION.path()).commits.get(scope, "")


def carry_out(plan: Plan) -> str:
    plan.run = clock.iso().replace(":", "").replace(".", "")
    record_files.write(layout.PLAN.path(), plan, durable=True)
    return finish()


def finish() -> str:
    """Apply the plan that is written down, if there is one. Doing so twice changes nothing."""
    plan = record_files.read(Plan, layout.PLAN.path())
    if not plan.run:
        return ""

    def applied() -> list[Change]:
        return [change for change in history.read() if change.run == plan.run]

    def edit(draft: Draft) -> None:
        if applied():
            return
        # A source that is gone before the plan was applied has been forgotten.
        if all(os.path.exists(source.path) for source in plan.sources):
            applying.apply(draft, plan.steps, plan.scopes, plan.run)
        else:
            plan.sources = []

    def archive() -> None:
        summary.update(applied(), notebook.load())
        for source in plan.sources:
            if not source.upto:
                stage1.archive(source.path, source.digest, plan.run)
        stage1.write_overview()

    notebook.change("consolidate", edit, then=archive)
    _note_run(plan)
    files.remove(layout.PLAN.path())
    folded = count(len(plan.sources), "extraction")
    outcome = f"{folded} folded in, {count(len(applied()), 'note')} changed"
    log.write("consolidate", f"ok {outcome}")
    return outcome


def _note_run(plan: Plan) -> None:
    last = record_files.read(_LastRun, layout.LAST_CONSOLIDATION.path())
    last.at = clock.iso()
    last.archived = len(plan.sources)
    last.begun = {source.digest: source.upto for source in plan.sources if source.upto}
    last.commits[plan.project] = versions.head()
    record_files.write(layout.LAST_CONSOLIDATION.path(), last)


def erase(erasure: Erasure) -> None:
    plan = record_files.read(Plan, layout.PLAN.path())
    written = [step.note for step in plan.steps if step.note]
    if plan.project in erasure.projects or any(map(erasure.takes_note, written)):
        files.remove(layout.PLAN.path())
