"""One exchange: merge the other machines' snapshots, then replace our own."""

from __future__ import annotations

import time

from cuecard.base import clock, files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.base.text import clip
from cuecard.chats import chat_files, tombstones
from cuecard.config import policy
from cuecard.notes import notebook
from cuecard.store import layout, locks, log
from cuecard.userdata.sync import branches, lineage, link, note_merge, snapshots, taking
from cuecard.userdata.sync.bounds import Bounds
from cuecard.userdata.sync.link import Link
from cuecard.userdata.sync.note_merge import Notes

_EVERY = 5 * clock.MINUTE
_PROBLEM_CHARS = 400


class Exchanged(Record):
    machines: int = 0  # Beside this one.
    changed: int = 0
    waiting: int = 0  # Versions of notes that wait in `review`.
    has_sent: bool = False
    problems: list[str] = []


def run_if_due(oldest: str, *, is_urgent: bool) -> None:
    last = link.read()
    has_news = last.notes_stamp != _notes_stamp()
    if last.url and (is_urgent or has_news or not clock.within(last.tried_at, _EVERY)):
        run(oldest)


def run(oldest: str = "") -> Exchanged | None:
    """Return None if sync is off. Turns and quotes from before `oldest` are not taken in."""
    if not link.read().url:
        return None
    with locks.lane("sync", wait=300):
        state = link.read()
        if not state.url:
            return None
        outcome = Exchanged()
        state.tried_at = time.time()
        state.problems = ["the last exchange has not finished"]
        link.save(state)
        try:
            policy.overall().may_send.require()
            with branches.scratch():
                _exchange(state, outcome, oldest)
            state.exchanged_at = clock.iso()
        except Exception as error:
            outcome.problems.append(_worded(error))
            state.notes_stamp = _notes_stamp()  # So that the worker waits before it tries again.
        state.problems = outcome.problems
        link.save(state)
        return outcome


def _worded(error: Exception) -> str:
    return clip(log.fault("remote", error), _PROBLEM_CHARS)


def _exchange(state: Link, outcome: Exchanged, oldest: str) -> None:
    bounds = Bounds(state.verdicts)
    state.verdicts = bounds.verdicts
    commits = branches.listed(state.url)
    outcome.machines = len(commits.keys() - {state.machine})
    is_as_sent = commits.get(state.machine) == state.sent_as
    if commits == state.merged and is_as_sent and state.sent_from == _stamp(bounds):
        return
    note_merge.take_erasures(Notes())
    _merge_all(state, commits, bounds, outcome, oldest)
    _send(state, commits.get(state.machine, ""), bounds, outcome)
    known = lineage.read()
    unsettled = [note for note in notebook.load() if note.standing == "unconfirmed"]
    outcome.waiting = sum(bool(known.of(note.id).origin) for note in unsettled)


def _merge_all(
    state: Link, commits: dict[str, str], bounds: Bounds, outcome: Exchanged, oldest: str
) -> None:
    """Our own branch is merged too: this store may be a copy, or come from a backup."""
    is_first = not state.honoured and not state.exchanged_at
    failed: dict[str, str] = {}
    while True:
        # One snapshot may erase what another, which was read before it, still holds.
        if (under := _terms(bounds)) != state.merged_under:
            state.merged = {}
            state.merged_under = under
        due = [name for name in commits if commits[name] != state.merged.get(name)]
        machine = next((name for name in due if name not in failed), "")
        if not machine:
            break
        try:
            theirs = snapshots.decode(branches.read(state.url, machine, snapshots.MOST_BYTES))
            state.honoured += taking.erasures(theirs, state.honoured, is_first=is_first)
            clean = snapshots.without_erased(theirs)
            wanted = clean.replace(traces={}) if machine == state.machine else clean
            outcome.changed += taking.contents(machine, wanted, bounds, oldest)
            if clean != theirs and machine != state.machine:
                data = snapshots.encode(clean)
                commits[machine] = branches.replace(state.url, machine, data, commits[machine])
            state.merged[machine] = commits[machine]
        except Exception as error:
            failed[machine] = f"the snapshot in cuecard/{machine}: {_worded(error)}"
    state.merged = {name: commit for name, commit in state.merged.items() if name in commits}
    outcome.problems += failed.values()


def _send(state: Link, commit: str, bounds: Bounds, outcome: Exchanged) -> None:
    stamp = _stamp(bounds)
    state.notes_stamp = _notes_stamp()
    data = snapshots.encode(snapshots.own(bounds))
    if sha(data) != state.sent or commit != state.sent_as:
        policy.overall().may_send.require()  # The user may have paused meanwhile.
        if Bounds(state.verdicts).key != bounds.key:
            raise CuecardError("a privacy setting changed meanwhile, so nothing was sent")
        state.sent_as = branches.replace(state.url, state.machine, data, commit)
        state.sent = sha(data)
        outcome.has_sent = True
    state.merged[state.machine] = state.sent_as
    state.sent_from = stamp


def _terms(bounds: Bounds) -> str:
    known = lineage.read()
    erased = sorted((name, one.erasures) for name, one in known.versions.items() if one.erasures)
    stones = sorted({one.id for one in tombstones.read() if one.kind in ("chat", "turn")})
    return sha(f"{bounds.key} {known.start} {erased} {stones}")


def _notes_stamp() -> str:
    return f"{files.stamp(layout.NOTES.path())} {files.stamp(layout.TOMBSTONES.path())}"


def _stamp(bounds: Bounds) -> str:
    """It changes when our snapshot may, so that an idle exchange reads no note."""
    paths = [layout.HISTORY.path(), layout.PROJECTS.path(), *chat_files.paths_of()]
    for area in (layout.LEDGER, layout.VERDICTS, layout.RECENT):
        paths += area.listing()
    stamps = list(map(files.stamp, paths))
    return sha(f"{bounds.key} {_notes_stamp()} {stamps}")
