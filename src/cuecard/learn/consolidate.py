"""Stage 2: folding a project's pending extractions into its notes."""

from __future__ import annotations

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.text import clip
from cuecard.config import projects
from cuecard.learn import briefing, models, operations, plans, prompts
from cuecard.learn.answers import TooLong
from cuecard.learn.models import Model, Run
from cuecard.learn.plans import Plan, Source
from cuecard.model.changes import Item, Operation
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.notes import history, markdown, notebook, ownership, sayings, scoping, stage1, versions
from cuecard.notes.index import note_index
from cuecard.notes.sayings import Hidden
from cuecard.notes.stage1 import Extraction
from cuecard.store import layout, log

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


def _items(extraction: Extraction, hidden: Hidden) -> list[Item]:
    found = []
    for item in extraction.learned():
        if item.text.strip() and not sayings.covers(item, hidden):
            item.text = clip(item.text, _ITEM_CHARS)
            item.at = item.at or extraction.ts
            item.session = extraction.session
            found.append(item)
    return found


def _fold(run: Run, batch: Batch) -> None:
    model = models.choose(batch.workspace, batch.host, batch.mark, attended=bool(run.tell))
    hidden = note_index.hidden()
    left = list(batch.extractions)
    # Each slice is applied before the next is briefed, which then sees what it made.
    while True:
        most = model.room // _CHARS_PER_ITEM
        before = list(left)
        plan = Plan(project=batch.scope, scopes=_scopes(batch))
        items = _next_slice(left, plan, hidden, most)
        # With no extraction at all, the call is for cues.
        if items or not plan.sources:
            try:
                plan.steps = _ask(run, model, batch, items)
            except TooLong:
                left = before
                continue
        run.done.append(plans.carry_out(plan))
        if not left:
            return


def _next_slice(left: list[Extraction], plan: Plan, hidden: Hidden, most: int) -> list[Item]:
    """Take items from the front of `left`, and note in the plan where they came from."""
    items: list[Item] = []
    while left:
        source = Source(path=left[0].path, digest=left[0].digest)
        done = plans.items_done(source.digest)
        more = _items(left[0], hidden)[done:]
        if plan.sources and len(items) + len(more) > most:
            break
        plan.sources.append(source)
        items += more[:most]
        if len(more) > most:
            source.upto = done + most
            break
        left.pop(0)
    return items


def _ask(run: Run, model: Model, batch: Batch, items: list[Item]) -> list[Operation]:
    scopes = _scopes(batch)
    own = [note for note in notebook.load() if note.scope in scopes]
    changed = _changed_since_last_run(own, batch.scope)
    by_hand = ownership.users_own(own, history.read())
    shown = briefing.prepare(items, own, changed, by_hand, model.room)
    if not (items or any(map(briefing.needs_cues, shown.notes))):
        return []
    files.write(layout.BRIEFING.path(), f"# Memory workspace diff\n\n{shown.text()}\n")
    sizes = f"items={len(items)} notes={len(shown.notes)}"
    log.write("consolidate", f"spawn {sizes} using {model.account}")
    answer = model.ask(run, prompts.CONSOLIDATE, shown.text(), shown.schema())
    steps = operations.validate(answer, shown, batch.scope)
    steps = [step for step in steps if not (step.note and step.note.scope == NOWHERE)]
    return operations.guard(steps, own)


def _changed_since_last_run(own: list[Note], scope: str) -> list[Note]:
    """Return this project's part of the git diff."""
    before = markdown.parse(markdown.lines_of(versions.notes_at(plans.last_commit(scope))))
    known = {(note.id, note.text) for note in before}
    return [note for note in own if (note.id, note.text) not in known]
