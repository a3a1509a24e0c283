"""Reading a payload from a host that may never close its end of the pipe."""

from __future__ import annotations

import _thread
import os
import sys

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.limits import MB, PAYLOAD_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.base.jsontext import Json

    # It takes in what comes for about one poll, and says whether the input has ended.
    Poll = Callable[[], bool]

# About two seconds. Counting polls rather than time gives a crowded machine longer.
_POLLS = 1000
_POLL_SECONDS = 0.002
_CHUNK_BYTES = 1 << 16


def read_payload() -> Json:
    received = bytearray()
    poll = _by_thread(received) if sys.platform == "win32" else _by_select(received)
    seen = tried = 0
    for _ in range(_POLLS):
        if poll():
            break
        # Nothing came during this poll, so what we have may be all.
        if tried < seen == len(received):
            try:
                return _parse(bytes(received))
            except CuecardError:
                tried = seen
        seen = len(received)
    return _parse(bytes(received))


def _by_select(received: bytearray) -> Poll:
    import select

    def poll() -> bool:
        while select.select([0], [], [], _POLL_SECONDS)[0]:
            if not _receive(received):
                return True
        return False

    return poll


def _by_thread(received: bytearray) -> Poll:
    """Windows cannot poll a pipe. Elsewhere a thread would only slow the hook."""
    closed = _thread.allocate_lock()
    closed.acquire()

    def receive_all() -> None:
        try:
            while _receive(received):
                pass
        finally:
            closed.release()

    _thread.start_new_thread(receive_all, ())
    return lambda: closed.acquire(timeout=_POLL_SECONDS)


def _receive(received: bytearray) -> bool:
    """Read once, and say whether to go on."""
    try:
        chunk = os.read(0, _CHUNK_BYTES)
    except OSError:
        return False
    received += chunk
    return bool(chunk) and len(received) <= PAYLOAD_BYTES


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
