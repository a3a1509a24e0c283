"""Stage 2: folding a project's pending extractions into its notes, as one commit.

The checked answer is written down as a plan before anything changes, so that the next run
finishes one that was killed, without another call.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cuecard.core import clock, files, log, paths, project
from cuecard.core.errors import CuecardError
from cuecard.core.jsontext import as_str, dicts, strings
from cuecard.core.project import GLOBAL, NOWHERE
from cuecard.core.text import clip, count
from cuecard.learn import briefing, models, operations, prompts
from cuecard.learn.models import Run
from cuecard.memory import history, note_index, notes, registry, scoping, stage1, summary, versions
from cuecard.memory.registry import Note

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_MOST_FAILURES = 2


@dataclass
class Batch:
    """What may meet in one call: one project's extractions, from one host's chats."""

    scope: str
    workspace: str
    host: str
    mark: str
    extractions: list[stage1.Extraction] = field(default_factory=list)


def batches() -> list[Batch]:
    found: dict[tuple[str, ...], Batch] = {}
    for extraction in sorted(stage1.pending(), key=lambda extraction: extraction["ts"]):
        scope, host = scoping.scope_of_extraction(extraction.fields), extraction["host"] or "cursor"
        batch = Batch(scope, extraction["cwd"], host, extraction["route"])
        found.setdefault((scope, host, batch.mark), batch).extractions.append(extraction)
    return list(found.values())


def fold_all(run: Run, found: list[Batch]) -> None:
    for batch in found:
        try:
            _fold(run, batch)
        except models.OutOfCalls:
            raise
        except models.Waiting as reason:
            run.waiting.append(str(reason))
        except CuecardError as error:
            run.errors.append(error)
            log.write("consolidate", f"failed {error}")
        finally:
            files.remove(paths.store("phase2_workspace_diff.md"))
        if len(run.errors) >= _MOST_FAILURES:
            return


def _scopes(batch: Batch) -> list[str]:
    place = project.known().get(batch.scope)
    return place.scopes if place else [GLOBAL, batch.scope]


def _items(extraction: stage1.Extraction, hidden: set[str]) -> list[Json]:
    return [
        {
            "kind": as_str(item.get("kind")),
            "text": clip(text, 1000),
            "quote": as_str(item.get("quote")),
            "turns": strings(item.get("turns")),
            "at": as_str(item.get("at"), extraction["ts"]),
            "session": extraction.session,
        }
        for item in extraction.items()
        if (text := as_str(item.get("text"))) and not hidden & set(strings(item.get("turns")))
    ]


def _fold(run: Run, batch: Batch) -> None:
    model = models.choose(batch.workspace, batch.host, batch.mark, attended=bool(run.tell))
    most, hidden, left = model.room // 1500, note_index.hidden_turns(), list(batch.extractions)
    while True:
        taken: list[stage1.Extraction] = []
        items: list[Json] = []
        while left and (not taken or len(items) + len(_items(left[0], hidden)) <= most):
            taken.append(left.pop(0))
            items += _items(taken[-1], hidden)
        steps = _ask(run, model, batch, items, most) if items or not taken else []
        plan = {"run": clock.iso().replace(":", "").replace(".", ""), "project": batch.scope}
        sources = [{"path": extraction.path, "digest": extraction.digest} for extraction in taken]
        files.write_state(
            _plan_path(),
            {**plan, "scopes": _scopes(batch), "steps": steps, "sources": sources},
            durable=True,
        )
        run.done.append(finish_plan())
        if not left:
            return


def _ask(run: Run, model: models.Model, batch: Batch, items: list[Json], most: int) -> list[Json]:
    scopes = _scopes(batch)
    own = [note for note in notes.load() if note.scope in scopes]
    changed, by_hand, steps = _changed_since_last_run(own, batch.scope), _by_hand(own), []
    for start in range(0, len(items) or 1, most):
        shown = briefing.prepare(items[start : start + most], own, changed, by_hand, most // 2)
        if not shown.items and all(note.cues for note in shown.notes):
            break
        files.write(
            paths.store("phase2_workspace_diff.md"), f"# Memory workspace diff\n\n{shown.text()}\n"
        )
        log.write(
            "consolidate",
            f"spawn items={len(shown.items)} notes={len(shown.notes)} using {model.account}",
        )
        answer = model.ask(run, prompts.CONSOLIDATE, shown.text(), shown.schema())
        steps += operations.validate(answer, shown, batch.scope)
    steps = [step for step in steps if step.get("note", {}).get("scope") != NOWHERE]
    return operations.guard(steps, sum(note.scope != GLOBAL for note in own))


def _last_run() -> Json:
    return files.read_state(paths.state("last-consolidate.json"), commits={})


def _changed_since_last_run(own: list[Note], scope: str) -> list[Note]:
    """Return this project's part of the git diff."""
    before = versions.text_at(as_str(_last_run()["commits"].get(scope)), "MEMORY.md")
    known = {(note.id, note.text) for note in registry.parse(before.split("\n"))}
    return [note for note in own if (note.id, note.text) not in known]


def _by_hand(own: list[Note]) -> set[str]:
    """Return the notes whose text is not what we last wrote, or that the user asked for."""
    last = {r["new"]["id"]: r for r in history.read() if "id" in r["new"]}
    written = {name: r["new"].get("text") for name, r in last.items() if r.get("by") != "edit"}
    return {note.id for note in own if not note.is_ours or written.get(note.id) != note.text}


def _plan_path() -> str:
    return paths.state("plans", "consolidate.json")


def finish_plan() -> str:
    """Apply the plan that is written down, if there is one. Doing so twice changes nothing."""
    plan = files.read_state(_plan_path(), run="", project="", scopes=[], steps=[], sources=[])
    if not plan["run"]:
        return ""
    sources = dicts(plan["sources"])

    def applied() -> list[Json]:
        return [record for record in history.read() if record.get("run") == plan["run"]]

    def edit(draft: notes.Draft) -> None:
        if applied():
            return
        # A source that is gone before the plan was applied has been forgotten.
        if all(os.path.exists(source["path"]) for source in sources):
            operations.apply(draft, plan["steps"], plan["scopes"], plan["run"])
        else:
            sources.clear()

    def archive() -> None:
        summary.update(applied(), notes.load())
        for source in sources:
            stage1.archive(source["path"], source["digest"], plan["run"])
        stage1.write_overview()

    notes.change("consolidate", edit, then=archive)
    commits = {**_last_run()["commits"], plan["project"]: versions.head()}
    files.write_state(
        paths.state("last-consolidate.json"),
        {"at": clock.iso(), "archived": len(sources), "commits": commits},
    )
    files.remove(_plan_path())
    outcome = (
        f"{count(len(sources), 'extraction')} folded in, {count(len(applied()), 'note')} changed"
    )
    log.write("consolidate", f"ok {outcome}")
    return outcome
