"""Sending the outbox, in order, each upload to the account that it was queued for."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.redact import redact
from cuecard.chats.tombstones import Tombstones
from cuecard.config import policy
from cuecard.model.uploads import Message, Upload
from cuecard.notes import sayings
from cuecard.notes.index import note_index
from cuecard.remote import accounts, deltas, outbox
from cuecard.remote.accounts import Account
from cuecard.store import health, locks, log

# A conflict or a "failed" may pass, so it is tried this often before it is set aside.
_DOUBTFUL_TRIES = 5


def health_names(queued: Upload) -> tuple[str, str]:
    """Return the name of its account's record, and of its tag's: a key may lack only one tag."""
    return f"upload-{queued.account}", f"upload-{queued.account}-{sha(queued.tag, 8)}"


def send_all(*, now: bool = False) -> None:
    """Send what can be sent. `now` ignores back-off."""
    if not outbox.waiting():
        return
    with locks.lane("outbox"):
        stopped: set[str] = set()  # Accounts and tags whose later uploads must keep their place.
        for path in outbox.waiting():
            queued = outbox.read(path)
            if not (queued.account and queued.id):
                outbox.set_aside(path, "its file is damaged")
            elif stopped.isdisjoint(names := health_names(queued)) and (
                account := _account_for(queued)
            ):
                resting = [name for name in names if not now and health.of(name).is_backing_off]
                if resting or not outbox.is_committed(path):
                    stopped.update(resting or names[:1])
                elif failing := _send(path, queued, account):
                    stopped.add(failing)


def _account_for(queued: Upload) -> Account | None:
    account = accounts.for_sending(policy.for_workspace(queued.workspace))
    if account and account.fingerprint == queued.account and queued.host in account.hosts:
        return account
    return None


def _send(path: str, queued: Upload, account: Account) -> str:
    """Try one upload. If those behind it must wait, return the name of what is failing."""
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
            return ""
        if cause == "doubtful" and os.path.exists(path):
            # Read again: part of it may have been forgotten during the request.
            outbox.save(path, outbox.read(path).replace(tries=queued.tries + 1))
        of_account, of_tag = health_names(queued)
        failing = of_tag if cause == "forbidden" else of_account
        health.failed(failing, error)
        return failing
    files.remove(path)
    for name in health_names(queued):
        health.succeeded(name)
    rest.all_is_well(account)
    return ""


def _unforgotten(queued: Upload) -> list[Message]:
    gone = Tombstones()
    hidden = note_index.hidden()
    parts = [part for part in queued.parts if not gone.cover(queued.session, part.turn)]
    left = [
        part.replace(text=sayings.without(part.text, hidden.get(part.turn, []))) for part in parts
    ]
    kept = [part for part in left if part.text]
    is_gutted = left != parts and sum(len(part.text) for part in kept) <= sayings.MERE_ASSENT_CHARS
    # It may have been queued when redaction knew less.
    return [] if is_gutted else [part.replace(text=redact(part.text)) for part in kept]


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
