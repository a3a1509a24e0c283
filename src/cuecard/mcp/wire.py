"""JSON-RPC over standard input and output: one compact line for each message."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

from cuecard.base import files, jsontext
from cuecard.base.jsontext import Json, as_dict, as_list
from cuecard.base.limits import MB, MCP_MESSAGE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    # It is called once for each message, with None if there is no reply.
    Respond = Callable[[Json | None], None]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
# As the older plugin's proxy answers. Only the revisions with a handshake are sent these.
FAILED = -32000
LOGGED_OUT = -32001
_writing = threading.Lock()


def send(message: Json) -> None:
    _write({"jsonrpc": "2.0", **message})


def _write(value: object) -> None:
    line = jsontext.dumps(value, ascii_only=True) + "\n"
    with _writing, contextlib.suppress(OSError):
        sys.stdout.buffer.write(line.encode())
        sys.stdout.buffer.flush()


def error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}


def received() -> Iterator[tuple[Json, Respond]]:
    """Yield each message, and the way to answer it. Whatever is none gets its error here."""
    read = sys.stdin.buffer.readline
    while line := read(MCP_MESSAGE_BYTES):
        if len(line) == MCP_MESSAGE_BYTES and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = read(MB)
            send(error(INVALID_REQUEST, f"the message is over {MCP_MESSAGE_BYTES // MB} MB"))
        elif line.strip():
            yield from _parse(line)


def _parse(line: bytes) -> Iterator[tuple[Json, Respond]]:
    try:
        value = jsontext.loads(files.decode(line))
        jsontext.check_nesting(value)
    except ValueError as fault:
        send(error(PARSE_ERROR, f"the message is {fault}"))
        return
    batch = as_list(value)
    respond = _Batch(len(batch)).add if batch else _respond
    for message in map(as_dict, batch or [value]):
        if _is_well_formed(message):
            yield message, respond
        else:
            # MCP has no null id: one that cannot be read is left out.
            known = {"id": message["id"]} if _has_id(message) else {}
            respond({**known, **error(INVALID_REQUEST, "not a JSON-RPC message")})


def _has_id(message: Json) -> bool:
    return type(message.get("id")) in (str, int, float)


def _is_well_formed(message: Json) -> bool:
    if "method" in message:
        return isinstance(message["method"], str) and (_has_id(message) or "id" not in message)
    return "result" in message or "error" in message


def _respond(reply: Json | None) -> None:
    if reply:
        send(reply)


class _Batch:
    """Revision 2025-03-26 lets a client send a list of messages. Their replies go in one list."""

    def __init__(self, size: int) -> None:
        self._left = size
        self._replies: list[Json] = []
        self._lock = threading.Lock()

    def add(self, reply: Json | None) -> None:
        with self._lock:
            self._left -= 1
            if reply:
                self._replies.append({"jsonrpc": "2.0", **reply})
            if self._replies and not self._left:
                _write(self._replies)
