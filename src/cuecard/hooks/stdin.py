"""Reading a payload from a host that may never close its end of the pipe."""

from __future__ import annotations

import _thread
import os

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB, PAYLOAD_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json

# About two seconds. Counting polls rather than time gives a crowded machine longer.
_POLLS = 1000
_POLL_SECONDS = 0.002


def read_payload() -> Json:
    received = bytearray()
    closed = _thread.allocate_lock()
    closed.acquire()
    # A thread, because Windows cannot poll a pipe.
    _thread.start_new_thread(_receive, (received, closed))
    seen = tried = 0
    for _ in range(_POLLS):
        if closed.acquire(timeout=_POLL_SECONDS):
            break
        # Nothing came during this poll, so what we have may be all.
        if tried < seen == len(received):
            try:
                return _parse(bytes(received))
            except CuecardError:
                tried = seen
        seen = len(received)
    return _parse(bytes(received))


def _receive(received: bytearray, closed: _thread.LockType) -> None:
    try:
        while len(received) <= PAYLOAD_BYTES and (chunk := os.read(0, 1 << 18)):
            received += chunk
    except OSError:
        pass
    finally:
        closed.release()


def _parse(data: bytes) -> Json:
    if len(data) > PAYLOAD_BYTES:
        raise CuecardError(f"the payload is over {PAYLOAD_BYTES // MB} MB")
    try:
        payload = jsontext.first_value(files.decode(data))[0]
        jsontext.check_nesting(payload)
    except ValueError as error:
        raise CuecardError(f"the payload is {error if data.strip() else 'empty'}") from error
    if not isinstance(payload, dict):
        raise CuecardError("the payload is not a JSON object")
    return payload
