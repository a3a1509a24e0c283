"""A repository's branches, and which of them is the main one."""

from __future__ import annotations

from cuecard.base import clock, git
from cuecard.base.record import Record

_FIELDS = "refname objectname committerdate:unix symref upstream upstream:trackshort worktreepath"
_LOCAL = "refs/heads/"
_ORIGIN = "refs/remotes/origin/"
_MOST_OPEN = 3


class Branches(Record):
    tips: dict[str, list[str]] = {}  # A second commit is what was fetched and is not yet merged.
    main: str = ""
    open: list[str] = []  # Those that are checked out, newest first.
    newest: int = 0  # When the main branch's last commit was made.


def read(folder: str) -> Branches:
    columns = "%00".join(f"%({field})" for field in _FIELDS.split())
    listing = git.read(
        folder, "for-each-ref", "--sort=-committerdate", f"--format={columns}", _LOCAL, _ORIGIN
    )
    rows = [line.split("\0") for line in listing.split("\n") if line.count("\0") == 6]
    commits = {row[0]: row[1] for row in rows}
    found = Branches()
    default = ""
    for ref, commit, _, target, upstream, track, worktree in rows:
        if ref == _ORIGIN + "HEAD":
            default = target.removeprefix(_ORIGIN)
        elif ref.startswith(_ORIGIN):
            found.tips.setdefault(ref.removeprefix(_ORIGIN), [commit])
        else:
            name = ref.removeprefix(_LOCAL)
            fetched = [commits[upstream]] if "<" in track and upstream in commits else []
            # Whoever works only on other branches may never bring this one up to date.
            is_left_behind = bool(fetched) and track == "<" and not worktree
            found.tips[name] = fetched if is_left_behind else [commit, *fetched]
            if worktree and len(found.open) < _MOST_OPEN:
                found.open.append(name)
    found.main = next((name for name in (default, "main", "master") if name in found.tips), "")
    dates = [int(row[2] or 0) for row in rows if row[1] in found.tips.get(found.main, [])]
    found.newest = max(dates, default=0)
    return found


def history(folder: str, commit: str) -> list[tuple[str, str]]:
    """Return the time and the id of each commit that a branch has stood at, newest first."""
    listing = git.read(folder, "rev-list", "--first-parent", "--timestamp", "-n5000", commit)
    rows = [line.split() for line in listing.splitlines()]
    return [(clock.iso(int(seconds)), name) for seconds, name in rows]
