"""Working out the index, the hand-off and the pitfalls of the chats that `import` stores.

That is a quarter of a large import, so a second process does it while the first is still reading.
"""

from __future__ import annotations

import contextlib
import os
import subprocess
import threading
from collections.abc import Iterator

from cuecard.base import files, process
from cuecard.base.limits import MB
from cuecard.pitfalls import pitfall_keeping
from cuecard.pitfalls.pitfall_keeping import Pitfall
from cuecard.recall import searching
from cuecard.recall.handoff import state_keeping

_WORTH_A_PROCESS = 10 * MB
_REST_SECONDS = 0.3


def everywhere() -> list[Pitfall]:
    """Return the pitfalls of every project."""
    pitfalls = []
    for project in searching.every_project():
        state_keeping.catch_up(project)
        pitfalls += pitfall_keeping.catch_up(project)
    return pitfalls


@contextlib.contextmanager
def while_reading(paths: list[str]) -> Iterator[None]:
    """Call `everywhere` afterwards. It does what is left, and reports any fault."""
    if sum(map(files.size, paths)) < _WORTH_A_PROCESS:
        yield
        return
    with subprocess.Popen(
        [*process.own_command(), "worker", "--follow"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ):
        yield


def follow() -> int:
    """Keep up until stdin closes, as it does when the import ends or is killed."""
    # Not through `sys.stdin`: Python aborts if it must exit while a thread holds that.
    importing = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    importing.start()
    while importing.is_alive():
        everywhere()
        importing.join(_REST_SECONDS)
    return 0
