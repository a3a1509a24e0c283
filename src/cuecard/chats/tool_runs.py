"""Which of a turn's tool runs are kept, and how much of each."""

from __future__ import annotations

import os

from cuecard.base.redact import clean
from cuecard.base.text import ends, one_line, unique
from cuecard.model.runs import TEAM_GUARD_SIGNATURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.runs import ToolRun


MOST_RUNS = 200  # In a turn.
_MOST_TRACED = 24
_FOLLOWERS = 5  # The fix for a failure is nearly always among the next few runs.
_ENDING = 8  # How a turn ended is kept, however many failures came before.
_COMMAND_CHARS = 600
_ERROR_CHARS = 600
_TRACE_CHARS = 300
_MOST_PATHS = 20


def is_worth_keeping(run: ToolRun) -> bool:
    """A read or a search that worked says nothing later."""
    return run.kind in ("shell", "edit") or run.has_failed


def cleaned(run: ToolRun, workspace: str) -> ToolRun:
    """Make a run fit to store."""
    kept = run.replace(id=run.id[:100], command=ends(clean(run.command), _COMMAND_CHARS))
    if run.error:
        # The rest quotes the team's file, which is never stored.
        before, signature, _ = run.error.partition(TEAM_GUARD_SIGNATURE)
        kept.error = ends(clean(before + signature), _ERROR_CHARS)
    if run.paths:
        inside = [path.removeprefix(workspace + os.sep) for path in run.paths[:_MOST_PATHS]]
        kept.paths = [clean(path, _TRACE_CHARS) for path in inside]
    return kept


def bounded(runs: list[ToolRun], most: int = MOST_RUNS) -> list[ToolRun]:
    """Keep the ending, then each failure and what follows it, then the latest of the rest."""
    if len(runs) <= most:
        return runs
    latest_first = list(reversed(range(len(runs))))
    wanted = latest_first[:_ENDING]
    failures = [place for place, run in enumerate(runs) if run.has_failed]
    for distance in range(_FOLLOWERS + 1):
        wanted += [place + distance for place in failures if place + distance < len(runs)]
    kept = list(dict.fromkeys(wanted + latest_first))[:most]
    return [runs[place] for place in sorted(kept)]


def changed_paths(runs: list[ToolRun]) -> list[str]:
    edits = [run for run in runs if run.kind == "edit" and not run.has_failed]
    return unique(path for run in edits for path in run.paths)


def trace(runs: list[ToolRun]) -> list[str]:
    """Word the main runs, for the index and for exports."""
    steps: list[str] = []
    for run in bounded(runs, _MOST_TRACED):
        if run.command:
            steps.append(_step("ran", run.command))
        if run.error:
            steps.append(_step("error", run.error))
        if run.kind == "edit" and not run.has_failed:
            changed = [_step("file", path) for path in run.paths]
            steps += [step for step in changed if step not in steps]
    return steps


def _step(kind: str, text: str) -> str:
    return f"{kind}: {ends(one_line(text), _TRACE_CHARS)}"


def describe(run: ToolRun) -> str:
    """Word a run for a reader, with how it went."""
    if run.kind == "shell":
        what = _step("ran", run.command)
    else:
        what = _step(run.kind, ", ".join(run.paths) or "a tool")
    if not run.has_failed:
        return what + " (worked)" if run.outcome == "ok" else what
    code = f", exit code {run.exit_code}" if run.exit_code else ""
    return f"{what} (failed{code}) {ends(one_line(run.error), _TRACE_CHARS)}".rstrip()


def joined(written: list[ToolRun], seen: list[ToolRun]) -> list[ToolRun]:
    """Merge a transcript's calls with the runs that hooks saw. Either may lack some."""
    from difflib import SequenceMatcher

    def keys(runs: list[ToolRun]) -> list[str]:
        return [f"{run.kind} {run.command} {run.paths}" for run in runs]

    merged = []
    steps = SequenceMatcher(None, keys(written), keys(seen), autojunk=False).get_opcodes()
    for step, written_start, written_end, seen_start, seen_end in steps:
        if step != "equal":
            merged += written[written_start:written_end]
        merged += seen[seen_start:seen_end]
    return merged
