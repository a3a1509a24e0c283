"""Sending the outbox, in order, each entry to the account that it was queued for."""

from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING

from cuecard.core import files, locks, log, project, store
from cuecard.core.errors import CuecardError
from cuecard.core.settings import Settings
from cuecard.memory import note_index, tombstones
from cuecard.remote import account, deltas, outbox

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

# A conflict or a "failed" may pass, so it is tried this often before it is set aside.
_DOUBTFUL_TRIES = 5


def health_name(fingerprint: str) -> str:
    return "upload-" + fingerprint


def send_all(*, now: bool = False) -> None:
    """Send what can be sent. `now` ignores back-off."""
    if not outbox.waiting() or store.is_paused():
        return
    with locks.lane("outbox"):
        account_in = functools.cache(_account_in)
        stopped: set[str] = set()
        for path in outbox.waiting():
            entry = outbox.read(path)
            owner, user = entry["account"], account_in(entry["workspace"])
            if not (owner and entry["id"]):
                _put_aside(path, "its file is damaged")
            elif user and user.fingerprint == owner and entry["host"] in user.hosts:
                is_ready = outbox.is_committed(path) and (
                    now or not log.is_backing_off(health_name(owner))
                )
                if owner in stopped or not (is_ready and _send(path, entry, user)):
                    stopped.add(owner)


def _account_in(workspace: str) -> account.Account | None:
    settings, place = Settings(workspace), project.find(workspace)
    return None if place.matches(settings["exclude"]) else account.for_project(settings, place)


def _send(path: str, entry: Json, user: account.Account) -> bool:
    """Try one entry. Say whether those behind it may go."""
    from cuecard.remote import rest

    try:
        if parts := _unforgotten(entry):
            content = deltas.content(parts, entry["at"])
            rest.Service(user).add(entry["tag"], entry["id"], content, _metadata(entry))
    except CuecardError as error:
        log.fault("remote", error)
        rest.tell_once(user, error)
        cause = getattr(error, "cause", "")
        if cause == "refused" or (cause == "doubtful" and entry["tries"] + 1 >= _DOUBTFUL_TRIES):
            _put_aside(path, str(error))
            return True
        if cause == "doubtful" and os.path.exists(path):
            files.write_state(
                path, {**outbox.read(path), "tries": entry["tries"] + 1}, durable=True
            )
        log.failed(health_name(user.fingerprint), error)
        return False
    files.remove(path)
    log.succeeded(health_name(user.fingerprint))
    rest.all_is_well(user)
    return True


def _unforgotten(entry: Json) -> list[Json]:
    gone, hidden = tombstones.Tombstones(), note_index.hidden_turns()
    if gone.since("chat", entry["session"]):
        return []
    return [
        p for p in entry["parts"] if p["turn"] not in hidden and not gone.since("turn", p["turn"])
    ]


def _metadata(entry: Json) -> Json:
    return {
        "sm_source": "cursor",
        "type": "conversation",
        "project": entry["name"],
        "sm_project_id": entry["project"][-16:],
        "sm_scope": "personal",
        "sm_capture_mode": "stop",
        "sessionId": entry["session"],
        "timestamp": entry["at"],
    }


def _put_aside(path: str, why: str) -> None:
    if not os.path.exists(path):
        return  # It was forgotten meanwhile.
    target = os.path.join(outbox.set_aside_folder(), os.path.basename(path))
    files.make_folder(outbox.set_aside_folder())
    files.replace(path, target)
    if (entry := outbox.read(target))["id"]:
        files.write_state(target, {**entry, "why": why}, durable=True)
