"""When extraction is due, kept in cursor-memory's state files. All chats share one count."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cuecard.base import clock, files, record_files
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.config.settings import Settings
from cuecard.learn import cursor_memory
from cuecard.notes import stage1
from cuecard.store import layout, locks

_KEPT_SESSIONS = 500


class _Session(Record, camel_case=True):
    last_processed_generation_id: str = ""
    last_extract_status: str = ""
    last_extract_at: str = ""
    # cursor-memory sets these while it has the chat queued.
    extract_queued: bool | None = None
    extract_queued_at: str = ""

    def finish(self, status: str) -> None:
        self.last_extract_status = status
        self.last_extract_at = clock.iso()
        self.extract_queued = None

    def to_json(self) -> Json:
        return {key: value for key, value in super().to_json().items() if value not in ("", None)}


class _Cadence(Record, camel_case=True):
    sessions: dict[str, _Session] = {}
    turns_since_last_run: int = 0
    last_run_at_ms: float = 0
    due: bool = False

    def session(self, name: str) -> _Session:
        """Return a chat's entry, moved to the end so that it is the last to be dropped."""
        self.sessions[name] = self.sessions.pop(name, _Session())
        return self.sessions[name]


def _read() -> _Cadence:
    return record_files.read(_Cadence, layout.CADENCE.path())


@contextmanager
def _changing() -> Iterator[_Cadence]:
    with locks.lane("cadence"):
        state = _read()
        yield state
        state.sessions = dict(list(state.sessions.items())[-_KEPT_SESSIONS:])
        record_files.write(layout.CADENCE.path(), state)


def count_turn(session: str, generation: str) -> None:
    if cursor_memory.is_installed():
        return  # It counts in this same file.
    with _changing() as state:
        own = state.session(session)
        if own.last_processed_generation_id != generation:
            own.last_processed_generation_id = generation
            state.turns_since_last_run += 1


def why_not_due(settings: Settings) -> str:
    state = _read()
    last_run = state.last_run_at_ms / 1000
    if state.due:
        return ""
    if state.turns_since_last_run < settings.capture_min_turns:
        turns = f"{state.turns_since_last_run} of {settings.capture_min_turns} turns"
        return f"only {turns} have passed since the last run (captureMinTurns)"
    if clock.within(last_run, settings.capture_min_minutes * clock.MINUTE):
        passed = (time.time() - last_run) / clock.MINUTE
        minutes = f"{passed:.0f} of {settings.capture_min_minutes:g} minutes"
        return f"only {minutes} have passed since the last run (captureMinMinutes)"
    return ""


def begin() -> None:
    """Start the count again, but stay due until `end`: a failed run must not spend it."""
    with _changing() as state:
        if not state.due:
            state.turns_since_last_run = 0
            state.last_run_at_ms = int(time.time() * 1000)
            state.due = True


def end() -> None:
    with _changing() as state:
        state.due = False


def record(session: str, status: str, transcript: str = "") -> None:
    with _changing() as state:
        state.session(session).finish(status)
        if transcript:
            cursor_memory.mark_processed(transcript, session)


def clear_stuck(settings: Settings) -> int:
    """Drop cursor-memory's stale locks and queued flags, and return how many."""
    freshness = cursor_memory.lock_files(settings)
    cleared = sum(files.remove(path) for path, is_fresh in freshness.items() if not is_fresh)
    with _changing() as state:
        for name, own in state.sessions.items():
            lock = os.path.join(stage1.pending_folder(), name + ".json.lock")
            if own.extract_queued and not freshness.get(lock):
                own.finish("manual-clear")
                cleared += 1
    return cleared


def stuck_flags(settings: Settings) -> int:
    """Count the chats that cursor-memory queued and never finished."""
    limit = clock.iso(time.time() - settings.extract_queued_stale_ms / 1000)
    flagged = [own for own in _read().sessions.values() if own.extract_queued]
    return sum(own.extract_queued_at < limit for own in flagged)
