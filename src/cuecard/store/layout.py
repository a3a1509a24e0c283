"""Every area of the store, named once. Nothing else builds a path in it."""

from __future__ import annotations

import os

from cuecard.base import files, paths
from cuecard.base.record import Record

_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


# A hook asks forty times. By the variables that decide it, which a long-lived process may change.
_roots: dict[tuple[str | None, ...], str] = {}


def root() -> str:
    variables = (os.environ.get("CUECARD_HOME"), os.environ.get(_HOME))
    if variables not in _roots:
        _roots[variables] = _find_root()
    return _roots[variables]


def _find_root() -> str:
    if chosen := paths.env("CUECARD_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    return paths.home(".cursor", "memory")


class Area(Record):
    """A file or a folder of the store."""

    name: str
    prefix: str = ""  # How its files' names start, where areas share a folder.
    in_git: bool = False
    exported: bool = False
    holds_text: bool = False  # Of chats or notes. Then `userdata/erasers.py` has its eraser.
    # The worker removes its files after so many days, and the oldest beyond so many.
    kept_days: int = 0
    kept_files: int = 0

    def path(self, *parts: str) -> str:
        # A command asks hundreds of times, and `os.path.join` is several times slower.
        own = root().rstrip(os.sep) + os.sep + self.name.replace("/", os.sep)
        return own + os.sep + self.prefix + os.sep.join(parts) if parts else own

    def listing(self, suffix: str = "") -> list[str]:
        start = self.path("")
        return [path for path in files.listing(self.path(), suffix) if path.startswith(start)]


AREAS: list[Area] = []


def _area(area: Area) -> Area:
    AREAS.append(area)
    return area


# Git is told to ignore everything in these.
PRIVATE_FOLDERS = ("state", "chats", "ledger", "index", "journal", "spool", "outbox")

# What people read and edit.
MARKER = _area(Area(name="cuecard.json", in_git=True))
NOTES = _area(Area(name="MEMORY.md", in_git=True, exported=True, holds_text=True))
SUMMARY = _area(Area(name="memory_summary.md", in_git=True, exported=True, holds_text=True))
GIT = _area(Area(name=".git", holds_text=True))
GIT_IGNORE = _area(Area(name=".gitignore", in_git=True))

# What a model extracted, in cursor-memory's formats.
EXTRACTIONS = _area(Area(name="raw", in_git=True, exported=True, holds_text=True))
CHAT_SUMMARIES = _area(Area(name="rollout_summaries", in_git=True, exported=True, holds_text=True))
OVERVIEW = _area(Area(name="raw_memories.md", in_git=True, holds_text=True))
BRIEFING = _area(Area(name="phase2_workspace_diff.md", holds_text=True))

CHATS = _area(Area(name="chats", exported=True, holds_text=True))
LEDGER = _area(Area(name="ledger", exported=True, holds_text=True))
VERDICTS = _area(Area(name="journal/verdicts", exported=True, holds_text=True))
INDEXES = _area(Area(name="index", holds_text=True))
INDEX_SCHEMA = 5  # In the name of each index and table. Raise it when what they hold changes.

# What `launch.sh` looks at, to spare a tool's event the start of Python.
GATES = _area(Area(name="index/gates"))
OWED = _area(Area(name="state/owed", kept_days=1, kept_files=100))
# And what it writes, for `hooks/unawaited.py`.
UNAWAITED = _area(Area(name="state", prefix="unawaited.", kept_days=1, kept_files=2))

# What must not be lost, though nobody reads it.
HISTORY = _area(Area(name="journal/history.jsonl", exported=True, holds_text=True))
PENDING_HISTORY = _area(Area(name="journal/pending.json", holds_text=True))
TOMBSTONES = _area(Area(name="journal/forgotten.jsonl", exported=True))
PROJECTS = _area(Area(name="journal/projects.json", exported=True))
TURN_MARKS = _area(Area(name="journal/turns"))
LEARNED = _area(Area(name="journal/learned"))
MIGRATED = _area(Area(name="journal/migrated"))
LINEAGE = _area(Area(name="journal/lineage.json"))
LINK = _area(Area(name="journal/sync.json"))
LOGINS = _area(Area(name="journal", prefix="login-"))

# Queues.
SPOOL = _area(Area(name="spool", holds_text=True))
FAILED_JOBS = _area(Area(name="spool/failed", holds_text=True, kept_days=90, kept_files=1000))
OUTBOX = _area(Area(name="outbox", holds_text=True))
HELD_UPLOADS = _area(Area(name="outbox/held", holds_text=True, kept_days=30, kept_files=1000))
REFUSED_UPLOADS = _area(Area(name="outbox/set-aside", holds_text=True))
PLAN = _area(Area(name="state/plans/consolidate.json", holds_text=True))

# Working files.
STATE = _area(Area(name="state"))
LIVE_CHATS = _area(Area(name="state/chats", holds_text=True, kept_days=30, kept_files=1000))
HOOK_RUNS = _area(Area(name="state/runs", holds_text=True, kept_days=7, kept_files=1000))
GIVEN = _area(Area(name="state", prefix="given.", holds_text=True))
RECENT = _area(Area(name="state/recent", holds_text=True))
OUTLINES = _area(Area(name="state/outlines", holds_text=True, kept_days=7, kept_files=100))
MISHAPS = _area(Area(name="state/mishaps", holds_text=True))
PITFALLS = _area(Area(name="state/pitfalls", holds_text=True))
TRACES = _area(Area(name="state/traces", holds_text=True))  # Of other machines' chats.
SYNC_SCRATCH = _area(Area(name="state/sync.git", holds_text=True))
CITATIONS = _area(Area(name="state/citations", holds_text=True))
MISSING = _area(Area(name="state/missing.json", holds_text=True))
TALLY = _area(Area(name="state", prefix="tally."))
BOOKMARKS = _area(Area(name="state/bookmarks", kept_days=30, kept_files=1000))
PROJECT_CACHE = _area(Area(name="state/projects", kept_days=90, kept_files=1000))
NOTICES = _area(Area(name="state/notices", holds_text=True, kept_days=30, kept_files=200))
DELIVERED_NOTICES = _area(Area(name="state/told", kept_days=3650, kept_files=5000))
HEALTH = _area(Area(name="state/health", kept_days=30, kept_files=100))
TRUSTED = _area(Area(name="state/trusted"))
LOCKS = _area(Area(name="state/locks"))
PAUSED = _area(Area(name="state/paused"))
CHECKED_FOR_ERASED = _area(Area(name="state/checked-for-erased"))
TIDIED = _area(Area(name="state/tidied"))

# Supermemory's answers, and the hooks' requests for them.
SEARCHES = _area(
    Area(name="state/remote", prefix="result-", holds_text=True, kept_days=1, kept_files=200)
)
PROFILES = _area(
    Area(name="state/remote", prefix="profile-", holds_text=True, kept_days=90, kept_files=500)
)
RESTING_TAGS = _area(Area(name="state/remote", prefix="resting-", kept_days=2, kept_files=100))

# When learning last ran. cursor-memory reads and writes the first five too.
CADENCE = _area(Area(name="state/last-capture.json"))
TRANSCRIPT_INDEX = _area(Area(name="state/transcript-index.json"))
LAST_CONSOLIDATION = _area(Area(name="state/last-consolidate.json"))
CONSOLIDATION_TRIGGER = _area(Area(name="state/last-consolidate-trigger.json"))
CURSOR_MEMORY_LOCK = _area(Area(name="state/consolidate.lock"))
BACKLOG = _area(Area(name="state", prefix="backlog."))
BACKLOG_SCANNED = _area(Area(name="state/backlog-scanned"))
AGENT_READING = _area(Area(name="state/agent-reading.json"))
HINTED = _area(Area(name="state/hinted", kept_days=7, kept_files=200))
WAITS = _area(Area(name="state/waits.json"))
CLASHES = _area(Area(name="state/clashes", kept_days=365, kept_files=1000))
REFUSALS = _area(Area(name="state/refusals.json"))
MODEL_USAGE = _area(Area(name="state/model-usage.json"))


def log_path(name: str) -> str:
    return STATE.path(name + ".log")


def ignore_files() -> list[str]:
    folder = root()
    return [os.path.join(folder, name, ".gitignore") for name in PRIVATE_FOLDERS]
