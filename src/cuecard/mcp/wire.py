"""JSON-RPC over standard input and output: one compact line for each message."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cuecard.core import files, jsontext
from cuecard.core.limits import MB, MCP_MESSAGE_BYTES

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
FAILED, LOGGED_OUT = -32000, -32001
_writing = threading.Lock()


def send(message: Json) -> None:
    line = jsontext.dumps({"jsonrpc": "2.0", **message}, ascii_only=True) + "\n"
    with _writing, contextlib.suppress(OSError):
        sys.stdout.buffer.write(line.encode())
        sys.stdout.buffer.flush()


def error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}


def received() -> Iterator[Json]:
    """Yield each message. Whatever is none gets its error here."""
    read = sys.stdin.buffer.readline
    while line := read(MCP_MESSAGE_BYTES):
        if len(line) == MCP_MESSAGE_BYTES and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = read(MB)
            send(
                {
                    "id": None,
                    **error(INVALID_REQUEST, f"the message is over {MCP_MESSAGE_BYTES // MB} MB"),
                }
            )
        elif line.strip():
            yield from _parse(line)


def _parse(line: bytes) -> Iterator[Json]:
    try:
        value = jsontext.loads(files.decode(line))
        jsontext.check_nesting(value)
    except ValueError as fault:
        send({"id": None, **error(PARSE_ERROR, f"the message is {fault}")})
        return
    for message in value if isinstance(value, list) and value else [value]:
        fields = jsontext.as_dict(message)
        is_named = isinstance(fields.get("id"), (str, int, float, type(None)))
        if is_named and (
            isinstance(fields.get("method"), str) or fields.keys() & {"result", "error"}
        ):
            yield fields
        else:
            send(
                {
                    "id": fields.get("id") if is_named else None,
                    **error(INVALID_REQUEST, "not a JSON-RPC message"),
                }
            )
