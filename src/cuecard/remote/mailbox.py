"""The files through which hooks ask the worker for a profile or a search."""

from __future__ import annotations

import os
import time

from cuecard.base import files, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.erasures import Erasure


class Owned(Record):
    """Says whose a file here is, so that it can be erased."""

    project: str = ""
    session: str = ""


class Request(Owned):
    workspace: str = ""
    email: str = ""
    account: str = ""
    tag: str = ""
    query: str = ""  # With none, it asks for the profile.
    # What the chat has had, and so need not come back.
    local: list[str] = []
    shown: list[str] = []
    seen: list[str] = []


class Profile(Owned):
    static: list[str] = []
    dynamic: list[str] = []
    fetched: bool = False
    timed_out: bool = False


class Result(Record):
    hash: str = ""
    score: float = 0.0
    line: str = ""


class Results(Owned):
    results: list[Result] = []


def profile_path(account: str, tag: str) -> str:
    return layout.PROFILES.path(sha(account + tag, 24) + ".json")


def new_result_path() -> str:
    """Name the answer to one prompt, so that it can never be taken for a later turn's."""
    return layout.SEARCHES.path(f"{time.time_ns()}-{os.getpid()}.json")


def leave(request: Request, answer: str) -> str:
    """Return the request's path. The worker removes it when it is done, answered or not."""
    record_files.write(answer + ".ask", request)
    return answer + ".ask"


def requests() -> list[str]:
    return layout.PROFILES.listing(".ask") + layout.SEARCHES.listing(".ask")


def erase(erasure: Erasure) -> None:
    for path in layout.PROFILES.listing() + layout.SEARCHES.listing():
        held = record_files.read(Request, path)
        has_copy = any(note.text in held.local for note in erasure.removed)
        is_touched = has_copy or held.session in erasure.touched_sessions
        if is_touched or erasure.takes_chat(held.session, held.project):
            files.remove(path)
