"""A hook's dealings with Supermemory. The worker makes the requests; we leave and read files."""

from __future__ import annotations

import os
import time

from cuecard.core import clock, files, process
from cuecard.core.jsontext import dicts, strings
from cuecard.core.redact import clean
from cuecard.remote import blocks, mailbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hooks.visit import Visit

_SHORTEST_PROMPT, _QUERY_CHARS, _REMEMBERED_RESULTS = 12, 500, 500
_WORKER_START_SECONDS, _LONGEST_WAIT_SECONDS = 3, 15


def _profile_path(visit: Visit) -> str:
    wanted = visit.account and visit.tag and visit.settings["injectProfile"]
    return (
        mailbox.profile_path(visit.account.fingerprint, visit.tag)
        if visit.account and wanted
        else ""
    )


def _ask(visit: Visit, answer: str, seconds: float, **more: object) -> None:
    """Leave a request, and wait that long for its answer."""
    assert visit.account
    request = {key: visit.state[key] for key in ("workspace", "project", "session", "email")}
    asked = mailbox.request(
        answer, {**request, "account": visit.account.fingerprint, "tag": visit.tag, **more}
    )
    if not seconds:
        visit.needs_worker = True
        return
    if not process.start_worker():
        return
    deadline = time.monotonic() + min(seconds, _LONGEST_WAIT_SECONDS)
    while os.path.exists(asked) and time.monotonic() < deadline:
        time.sleep(0.005)


def request_profile(visit: Visit) -> None:
    if path := _profile_path(visit):
        cached = mailbox.read_profile(path)
        # A server that just kept us waiting in vain is not waited for again.
        hangs = cached["timed_out"] and clock.within(files.modified(path), 5 * clock.MINUTE)
        can_show = visit.event.moment == "start" and visit.host.carries(visit.event) != "no"
        budget = visit.settings["requestTimeoutMs"] / 1000 + _WORKER_START_SECONDS
        _ask(visit, path, budget if can_show and not (cached["fetched"] or hangs) else 0)


def profile(visit: Visit) -> str:
    if not (visit.account and visit.tag):
        return ""
    path = _profile_path(visit)
    cached = mailbox.read_profile(path)
    visit.state["profile_owed"] = bool(path) and not cached["fetched"]
    if path and not cached["fetched"] and (os.path.exists(path) or visit.event.moment == "start"):
        return blocks.unreachable(visit.tag)
    return blocks.profile(visit.project.name, visit.tag, cached, visit.settings)


def late_profile(visit: Visit) -> str:
    """Return the profile that was not there when the chat started, once it is."""
    path = _profile_path(visit)
    cached = mailbox.read_profile(path)
    visit.state["profile_owed"] = bool(path) and not os.path.exists(path)
    return profile(visit) if cached["static"] or cached["dynamic"] else ""


def request_search(visit: Visit) -> None:
    state, prompt = visit.state, visit.event.text.strip()
    if visit.uploader and visit.tag and len(prompt) >= _SHORTEST_PROMPT and prompt[0] not in "/!":
        state["lookup"] = mailbox.new_result_path()
        query = clean(visit.event.text, _QUERY_CHARS + 1)[:_QUERY_CHARS]
        local = [hit["text"] for hit in state["hits"]]
        seconds = visit.settings["remoteWaitMs"] / 1000
        _ask(
            visit,
            state["lookup"],
            seconds,
            query=query,
            local=local,
            shown=state["shown"],
            seen=state["seen"],
        )


def results(visit: Visit, room: int, *, is_sure: bool) -> str:
    state = visit.state
    if not (state["lookup"] and os.path.exists(state["lookup"])):
        return ""
    found = dicts(files.read_state(state["lookup"]).get("results")) if visit.account else []
    text, given = blocks.recalled(visit.tag, found, room)
    if is_sure and (given or not found or visit.event.moment == "tool"):
        state["seen"] = (strings(state["seen"]) + given)[-_REMEMBERED_RESULTS:]
        files.remove(state["lookup"])
        state["lookup"] = ""
    return text
