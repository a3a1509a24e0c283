"""Sending the outbox, in order, each upload to the account that it was queued for."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.chats.tombstones import Tombstones
from cuecard.config import policy
from cuecard.notes import note_index
from cuecard.remote import accounts, deltas, outbox
from cuecard.store import health, locks, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.model import Message, Upload
    from cuecard.remote.accounts import Account


# A conflict or a "failed" may pass, so it is tried this often before it is set aside.
_DOUBTFUL_TRIES = 5


def health_name(fingerprint: str) -> str:
    return "upload-" + fingerprint


def send_all(*, now: bool = False) -> None:
    """Send what can be sent. `now` ignores back-off."""
    if not outbox.waiting():
        return
    with locks.lane("outbox"):
        stopped: set[str] = set()  # Accounts whose later uploads must keep their place.
        for path in outbox.waiting():
            queued = outbox.read(path)
            if not (queued.account and queued.id):
                outbox.set_aside(path, "its file is damaged")
            elif queued.account not in stopped and (account := _account_for(queued)):
                is_backing_off = not now and health.of(health_name(queued.account)).is_backing_off
                is_ready = outbox.is_committed(path) and not is_backing_off
                if not (is_ready and _send(path, queued, account)):
                    stopped.add(queued.account)


def _account_for(queued: Upload) -> Account | None:
    account = accounts.for_sending(policy.for_workspace(queued.workspace))
    if account and account.fingerprint == queued.account and queued.host in account.hosts:
        return account
    return None


def _send(path: str, queued: Upload, account: Account) -> bool:
    """Try one upload. Say whether those behind it may go."""
    from cuecard.remote import rest

    try:
        if parts := _unforgotten(queued):
            content = deltas.content(parts, queued.at)
            rest.Service(account).add(queued.tag, queued.id, content, _metadata(queued))
    except CuecardError as error:
        log.fault("remote", error)
        rest.tell_once(account, error)
        cause = rest.cause_of(error)
        if cause == "refused" or (cause == "doubtful" and queued.tries + 1 >= _DOUBTFUL_TRIES):
            outbox.set_aside(path, str(error))
            return True
        if cause == "doubtful" and os.path.exists(path):
            # Read again: part of it may have been forgotten during the request.
            outbox.save(path, outbox.read(path).replace(tries=queued.tries + 1))
        health.failed(health_name(account.fingerprint), error)
        return False
    files.remove(path)
    health.succeeded(health_name(account.fingerprint))
    rest.all_is_well(account)
    return True


def _unforgotten(queued: Upload) -> list[Message]:
    gone = Tombstones()
    hidden = note_index.hidden_turns()
    return [
        part
        for part in queued.parts
        if not (part.turn in hidden or gone.cover(queued.session, part.turn))
    ]


def _metadata(queued: Upload) -> Json:
    return {
        "sm_source": "cursor",
        "type": "conversation",
        "project": queued.name,
        "sm_project_id": queued.project[-16:],
        "sm_scope": "personal",
        "sm_capture_mode": "stop",
        "sessionId": queued.session,
        "timestamp": queued.at,
    }
