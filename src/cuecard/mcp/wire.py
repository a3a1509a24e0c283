"""JSON-RPC over standard input and output: one compact line for each message."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator

from cuecard.base import files, jsontext
from cuecard.base.jsontext import Json, as_dict, as_list
from cuecard.base.limits import MB, MCP_MESSAGE_BYTES

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
FAILED = -32000
LOGGED_OUT = -32001  # As the older plugin's proxy answers.
_writing = threading.Lock()


def send(message: Json) -> None:
    line = jsontext.dumps({"jsonrpc": "2.0", **message}, ascii_only=True) + "\n"
    with _writing, contextlib.suppress(OSError):
        sys.stdout.buffer.write(line.encode())
        sys.stdout.buffer.flush()


def error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}


def _refuse(code: int, message: str, request: object = None) -> None:
    send({"id": request, **error(code, message)})


def received() -> Iterator[Json]:
    """Yield each message. Whatever is none gets its error here."""
    read = sys.stdin.buffer.readline
    while line := read(MCP_MESSAGE_BYTES):
        if len(line) == MCP_MESSAGE_BYTES and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = read(MB)
            _refuse(INVALID_REQUEST, f"the message is over {MCP_MESSAGE_BYTES // MB} MB")
        elif line.strip():
            yield from _parse(line)


def _parse(line: bytes) -> Iterator[Json]:
    try:
        value = jsontext.loads(files.decode(line))
        jsontext.check_nesting(value)
    except ValueError as fault:
        _refuse(PARSE_ERROR, f"the message is {fault}")
        return
    for message in map(as_dict, as_list(value) or [value]):
        is_request = isinstance(message.get("method"), str)
        if not isinstance(message.get("id"), (str, int, float, type(None))):
            _refuse(INVALID_REQUEST, "not a JSON-RPC message")
        elif is_request or message.keys() & {"result", "error"}:
            yield message
        else:
            _refuse(INVALID_REQUEST, "not a JSON-RPC message", message.get("id"))
