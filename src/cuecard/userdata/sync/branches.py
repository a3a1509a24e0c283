"""The remote's branches: one for each machine, holding one commit with one file."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator

from cuecard.base import files, process
from cuecard.base.errors import CuecardError
from cuecard.base.text import one_line
from cuecard.store import layout

_PREFIX = "refs/heads/cuecard/"
_LISTED = re.compile(rf"(?m)^([0-9a-f]+)\t{_PREFIX}([0-9a-f]{{12}})$")
_FILE = "snapshot.json"
_SECONDS = 120
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    "push.gpgSign=false",
    "gc.auto=0",
    "maintenance.auto=false",
)
# The user's credentials are used, but nothing may ask for any.
_VARIABLES = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_AUTHOR_NAME": "Cuecard",
    "GIT_AUTHOR_EMAIL": "cuecard@localhost",
    "GIT_COMMITTER_NAME": "Cuecard",
    "GIT_COMMITTER_EMAIL": "cuecard@localhost",
    "LANGUAGE": "en",
}
# With these, git would work in the repository that a hook or a shell was started in.
_NOT_INHERITED = (
    "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
)  # fmt: skip


def _git(*args: str, feed: bytes = b"") -> bytes:
    program = process.find_program("git")
    if not program:
        raise CuecardError("git is not installed")
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            [program, *settings, *args],
            cwd=layout.root(),
            env={**inherited, **_VARIABLES, "GIT_DIR": layout.SYNC_SCRATCH.path()},
            input=feed,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
            start_new_session=True,  # So that ssh has no terminal to ask on.
            creationflags=process.NO_WINDOW,
        )
    except subprocess.TimeoutExpired:
        raise CuecardError(f"git {args[0]} had no answer in {_SECONDS} seconds") from None
    if done.returncode:
        raise CuecardError(f"git {args[0]} failed: {one_line(files.decode(done.stderr))}")
    return done.stdout


@contextlib.contextmanager
def scratch() -> Iterator[None]:
    """Give git a repository that keeps nothing, so that no erased word stays in it."""
    folder = layout.SYNC_SCRATCH.path()
    files.remove_tree(folder)
    files.make_folder(folder)
    try:
        _git("init", "--quiet", "--bare", "--template=")
        yield
    finally:
        files.remove_tree(folder)


def listed(url: str) -> dict[str, str]:
    """Return each machine's commit."""
    found = _LISTED.findall(files.decode(_git("ls-remote", "--", url, _PREFIX + "*")))
    return {machine: commit for commit, machine in found}


def read(url: str, machine: str, most_bytes: int) -> bytes:
    _git("fetch", "--quiet", "--depth=1", "--no-tags", "--", url, _PREFIX + machine)
    if int(_git("cat-file", "-s", f"FETCH_HEAD:{_FILE}")) > most_bytes:
        raise CuecardError(f"it is over {most_bytes >> 20} MB")
    return _git("cat-file", "blob", f"FETCH_HEAD:{_FILE}")


def replace(url: str, machine: str, data: bytes, expected: str) -> str:
    """Replace a branch whole, unless it has moved on from `expected`. Return the new commit."""
    blob = _git("hash-object", "-w", "--stdin", feed=data).decode().strip()
    tree = _git("mktree", feed=f"100644 blob {blob}\t{_FILE}\n".encode()).decode().strip()
    commit = _git("commit-tree", "--no-gpg-sign", "-m", "Snapshot", tree).decode().strip()
    branch = _PREFIX + machine
    _git(
        "push",
        "--quiet",
        f"--force-with-lease={branch}:{expected}",
        "--",
        url,
        f"{commit}:{branch}",
    )
    return commit
