"""The store's git history. It needs no set-up, and runs none of the user's hooks."""

from __future__ import annotations

import glob
import os

from cuecard.base import clock, files, git, process
from cuecard.base.errors import CuecardError
from cuecard.model.erasures import Erasure
from cuecard.store import health, layout, locks, log

_STALE_LOCK_SECONDS = 10  # No commit of ours takes that long.
_WORTH_PACKING = 30  # Loose objects. A change makes three or more.
_IGNORED = "state/\nraw/stage1/*.lock\nphase2_workspace_diff.md\n*.tmp\n"
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "commit.gpgsign=false",
    "core.autocrlf=false",
    "gc.autoDetach=false",
    "maintenance.auto=false",  # No change waits for that: `pack` does it.
    "user.name=Cuecard",
    "user.email=cuecard@localhost",
    "init.defaultBranch=main",
    "core.sharedRepository=0600",
)


def _git(*args: str) -> str | None:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    env |= {"GIT_DIR": layout.GIT.path(), "GIT_WORK_TREE": layout.root()}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    return git.ask(layout.root(), *settings, *args, env=env)


def commit(message: str) -> None:
    """Commit the memory files; call it under the notes lock. Without git, do nothing."""
    if not process.find_program("git"):
        return
    if not os.path.exists(layout.GIT_IGNORE.path()):
        files.write(layout.GIT_IGNORE.path(), _IGNORED)
    if not (os.path.exists(layout.GIT.path()) and _try_commit(message)):
        _clear_stale_locks()
        files.remove(layout.GIT.path("index"))  # It may be damaged, and `add` makes it anew.
        _git("init", "--quiet", "--template=")
        if not _try_commit(message):
            fault = CuecardError("git cannot commit: the notes are saved, but have no history")
            log.fault("consolidate", fault)
            health.failed("history", fault)
            return
    health.succeeded("history")


def _try_commit(message: str) -> bool:
    present = [area.name for area in layout.AREAS if area.in_git and os.path.exists(area.path())]
    if _git("add", "--all", "--", *present) is None:
        return False
    if _git("commit", "--quiet", "--no-verify", "-m", message) is not None:
        return True
    return _git("diff", "--cached", "--quiet") is not None


def _clear_stale_locks() -> None:
    """Remove what a killed git left behind."""
    for folder in (layout.GIT.path(), layout.GIT.path("refs", "heads")):
        for lock in files.listing(folder, ".lock"):
            if not clock.within(files.modified(lock), _STALE_LOCK_SECONDS):
                files.remove(lock)


def pack() -> None:
    """Until it is packed, each commit holds a whole copy of MEMORY.md."""
    loose = glob.glob(os.path.join(glob.escape(layout.GIT.path("objects")), "??", "*"))
    if len(loose) >= _WORTH_PACKING:
        with locks.lane("notes"):
            _git("repack", "-d", "--quiet")
            _git("gc", "--auto", "--quiet")


def head() -> str:
    if not os.path.exists(layout.GIT.path()):
        return ""
    return _git("rev-parse", "--verify", "--quiet", "HEAD") or ""


def notes_at(commit_id: str) -> str:
    if not commit_id.isalnum():
        return ""
    return _git("show", f"{commit_id}:{layout.NOTES.name}") or ""


def erase(erasure: Erasure) -> None:
    with locks.lane("notes"):
        if erasure.purge:
            _start_again()
        else:
            commit("Forget")


def _start_again() -> None:
    """Start the history again from the files as they are, keeping the repository's config."""
    folder = layout.GIT.path()
    if os.path.isfile(folder):
        raise CuecardError(f"{folder} points to another repository: clear its history there")
    for path in files.listing(folder):
        if os.path.basename(path) not in ("config", "hooks", "info"):
            files.remove_tree(path)
    commit("Start the history again after a purge")
