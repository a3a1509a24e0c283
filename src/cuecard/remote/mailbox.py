"""The files through which hooks ask the worker for a profile or a search."""

from __future__ import annotations

import os
import time

from cuecard.core import files, paths
from cuecard.core.digest import sha

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json


def profile_path(account: str, tag: str) -> str:
    return paths.state("remote", f"profile-{sha(account + tag, 24)}.json")


def read_profile(path: str) -> Json:
    return files.read_state(path, static=[], dynamic=[], fetched=False, timed_out=False)


def new_result_path() -> str:
    """Name the answer to one prompt, so that it can never be taken for a later turn's."""
    return paths.state("remote", f"result-{time.time_ns()}-{os.getpid()}.json")


def request(answer: str, details: Json) -> str:
    """Return the request's path. The worker removes it when it is done, answered or not."""
    files.write_state(answer + ".ask", details)
    return answer + ".ask"


def requests() -> list[str]:
    return files.listing(paths.state("remote"), ".ask")
