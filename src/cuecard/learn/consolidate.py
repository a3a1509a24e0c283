"""Stage 2: folding a project's pending extractions into its notes."""

from __future__ import annotations

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.text import clip
from cuecard.config import projects
from cuecard.learn import briefing, models, operations, plans, prompts
from cuecard.learn.plans import Plan, Source
from cuecard.model import GLOBAL, NOWHERE
from cuecard.notes import history, markdown, note_index, notebook, scoping, stage1, versions
from cuecard.store import layout, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.learn.models import Model, Run
    from cuecard.model import Item, Note, Operation
    from cuecard.notes.stage1 import Extraction


_CHARS_PER_ITEM = 1500  # With the notes that it brings along.
_ITEM_CHARS = 1000
_CURSOR_MEMORYS_HOST = "cursor"  # Its extractions name none.


class Batch(Record):
    """What may meet in one call: one project's extractions, from one host's chats."""

    scope: str
    workspace: str
    host: str
    mark: str = ""
    extractions: list[Extraction] = []


def batches() -> list[Batch]:
    found: dict[tuple[str, ...], Batch] = {}
    for extraction in sorted(stage1.pending(), key=lambda extraction: extraction.ts):
        batch = Batch(
            scope=scoping.of_extraction(extraction),
            workspace=extraction.cwd,
            host=extraction.host or _CURSOR_MEMORYS_HOST,
            mark=extraction.route,
        )
        found.setdefault((batch.scope, batch.host, batch.mark), batch).extractions.append(
            extraction
        )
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
            files.remove(layout.BRIEFING.path())
        if run.should_give_up:
            return


def _scopes(batch: Batch) -> list[str]:
    project = projects.known().get(batch.scope)
    return project.scopes if project else [GLOBAL, batch.scope]


def _items(extraction: Extraction, hidden: set[str]) -> list[Item]:
    found = []
    for item in extraction.learned():
        if item.text.strip() and hidden.isdisjoint(item.turns):
            item.text = clip(item.text, _ITEM_CHARS)
            item.at = item.at or extraction.ts
            item.session = extraction.session
            found.append(item)
    return found


def _fold(run: Run, batch: Batch) -> None:
    model = models.choose(batch.workspace, batch.host, batch.mark, attended=bool(run.tell))
    most = model.room // _CHARS_PER_ITEM
    hidden = note_index.hidden_turns()
    left = list(batch.extractions)
    while True:
        plan = Plan(project=batch.scope, scopes=_scopes(batch))
        items: list[Item] = []
        while left:
            more = _items(left[0], hidden)
            if plan.sources and len(items) + len(more) > most:
                break
            taken = left.pop(0)
            plan.sources.append(Source(path=taken.path, digest=taken.digest))
            items += more
        # With no extraction at all, the call is for cues.
        if items or not plan.sources:
            plan.steps = _ask(run, model, batch, items, most)
        run.done.append(plans.carry_out(plan))
        if not left:
            return


def _ask(run: Run, model: Model, batch: Batch, items: list[Item], most: int) -> list[Operation]:
    scopes = _scopes(batch)
    own = [note for note in notebook.load() if note.scope in scopes]
    changed = _changed_since_last_run(own, batch.scope)
    by_hand = _by_hand(own)
    steps = []
    for start in range(0, len(items) or 1, most):
        shown = briefing.prepare(items[start : start + most], own, changed, by_hand, most // 2)
        if not shown.items and all(note.cues for note in shown.notes):
            break
        files.write(layout.BRIEFING.path(), f"# Memory workspace diff\n\n{shown.text()}\n")
        log.write(
            "consolidate",
            f"spawn items={len(shown.items)} notes={len(shown.notes)} using {model.account}",
        )
        answer = model.ask(run, prompts.CONSOLIDATE, shown.text(), shown.schema())
        steps += operations.validate(answer, shown, batch.scope)
    steps = [step for step in steps if not (step.note and step.note.scope == NOWHERE)]
    return operations.guard(steps, sum(note.scope != GLOBAL for note in own))


def _changed_since_last_run(own: list[Note], scope: str) -> list[Note]:
    """Return this project's part of the git diff."""
    before = markdown.parse(versions.notes_at(plans.last_commit(scope)).split("\n"))
    known = {(note.id, note.text) for note in before}
    return [note for note in own if (note.id, note.text) not in known]


def _by_hand(own: list[Note]) -> set[str]:
    """Return the notes whose text is not what we last wrote."""
    written = {}
    for change in history.read():
        if change.new:
            written[change.new.id] = "" if change.by == "edit" else change.new.text
    return {note.id for note in own if not note.is_ours or written.get(note.id) != note.text}
