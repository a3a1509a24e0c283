"""When extraction is due, kept in cursor-memory's state files. All chats share one count."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cuecard.core import clock, config_files, files, locks, paths
from cuecard.core.jsontext import as_dict, as_str
from cuecard.core.settings import Settings
from cuecard.learn import predecessor

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_KEPT_SESSIONS = 500


def _path() -> str:
    return paths.state("last-capture.json")


def read() -> Json:
    return files.read_state(_path(), sessions={}, turnsSinceLastRun=0, lastRunAtMs=0.0, due=False)


@contextmanager
def _changing() -> Iterator[Json]:
    with locks.lane("cadence"):
        state = read()
        yield state
        state["sessions"] = dict(list(state["sessions"].items())[-_KEPT_SESSIONS:])
        files.write_state(_path(), state)


def _session(state: Json, name: str) -> Json:
    own: Json = as_dict(state["sessions"].pop(name, None))
    state["sessions"][name] = own
    return own


def count_turn(session: str, generation: str) -> None:
    if predecessor.is_installed():
        return  # It counts in this same file.
    with _changing() as state:
        own = _session(state, session)
        state["turnsSinceLastRun"] += own.get("lastProcessedGenerationId") != generation
        own["lastProcessedGenerationId"] = generation


def why_not_due(settings: Settings) -> str:
    state = read()
    turns, minutes = settings["captureMinTurns"], settings["captureMinMinutes"]
    if state["due"]:
        return ""
    if state["turnsSinceLastRun"] < turns:
        return f"cadence turns={state['turnsSinceLastRun']}/{turns}"
    if clock.within(state["lastRunAtMs"] / 1000, minutes * clock.MINUTE):
        return f"cadence minutes={(time.time() - state['lastRunAtMs'] / 1000) / 60:.0f}/{minutes:g}"
    return ""


def begin() -> None:
    """Start the count again, but stay due until `end`: a failed run must not spend it."""
    with _changing() as state:
        if not state["due"]:
            state.update(turnsSinceLastRun=0, lastRunAtMs=int(time.time() * 1000), due=True)


def end() -> None:
    with _changing() as state:
        state["due"] = False


def record(session: str, status: str, transcript: str = "") -> None:
    with _changing() as state:
        own = _session(state, session)
        own.update(lastExtractStatus=status, lastExtractAt=clock.iso())
        own.pop("extractQueued", None)
        if transcript:
            _index(transcript, session)


def _index(transcript: str, session: str) -> None:
    path = paths.state("transcript-index.json")
    known = files.read_state(path, transcripts={})["transcripts"]
    known[transcript] = {
        "mtimeMs": files.modified(transcript) * 1000,
        "sessionId": session,
        "processedAt": clock.iso(),
    }
    kept = {name: entry for name, entry in known.items() if os.path.exists(name)}
    files.write(path, config_files.render({"version": 1, "transcripts": kept}), durable=False)


def clear_stuck(settings: Settings) -> int:
    """Drop cursor-memory's stale locks and queued flags, and return how many."""
    found = predecessor.locks(settings)
    cleared = sum(files.remove(path) for path, is_fresh in found.items() if not is_fresh)
    with _changing() as state:
        for name, own in state["sessions"].items():
            if as_dict(own).get("extractQueued") and not found.get(
                paths.store("raw", "stage1", name + ".json.lock")
            ):
                del own["extractQueued"]
                own.update(lastExtractStatus="manual-clear", lastExtractAt=clock.iso())
                cleared += 1
    return cleared


def stuck_flags(settings: Settings) -> int:
    """Count the chats that cursor-memory queued and never finished."""
    limit = clock.iso(time.time() - settings["extractQueuedStaleMs"] / 1000)
    flagged = [own for own in map(as_dict, read()["sessions"].values()) if own.get("extractQueued")]
    return sum(as_str(own.get("extractQueuedAt")) < limit for own in flagged)
