"""A client of Supermemory's MCP server, over Streamable HTTP."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable, Iterator

import httpx

from cuecard.base import http, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.limits import MB, MCP_MESSAGE_BYTES
from cuecard.base.redact import redact
from cuecard.base.version import VERSION

DEFAULT_URL = "https://mcp.supermemory.ai/mcp"
_SECONDS = 30


class _Expired(Exception):
    """The server no longer knows our session."""


class Session:
    """`relay` gets whatever the server sends besides the replies to our requests."""

    def __init__(self, url: str, key: str, hello: Json, relay: Callable[[Json], None]) -> None:
        self.url = url
        self.key = key
        self._hello = {**hello, "clientInfo": {"name": "cuecard", "version": VERSION}}
        self._relay = relay
        self._client = http.client(url, _SECONDS)
        self._headers: dict[str, str] = {}
        self._lock = threading.Lock()
        self._generation = 0  # Counts handshakes.
        self._is_ready = False
        self.is_rejected = False
        self.busy_until = 0.0
        self._numbers = itertools.count(1)

    def ask(self, method: str, params: Json) -> Json:
        """Make a request of our own, and return its result."""
        reply = self.send(
            {"id": f"cuecard-{next(self._numbers)}", "method": method, "params": params}
        )
        if not isinstance(result := reply.get("result"), dict):
            raise CuecardError(f"Supermemory's MCP server refused {method}")
        return result

    def send(self, message: Json) -> Json:
        """Send a message, and return the reply if it is a request."""
        if (seconds := self.busy_until - time.monotonic()) > 0:
            raise CuecardError(f"Supermemory asked us to wait: {seconds:.0f} s are left")
        try:
            return http.within(_SECONDS, lambda: self._send(message))
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise CuecardError(f"Supermemory is unreachable: {http.explain(error)}") from error
        except _Expired:
            raise CuecardError("Supermemory's MCP server answered HTTP 404") from None

    def _send(self, message: Json) -> Json:
        generation = self._open(expired=-1)
        try:
            return self._post(message)
        except _Expired:
            self._open(expired=generation)
            return self._post(message)

    def _open(self, *, expired: int) -> int:
        """Shake hands, unless another thread just has."""
        with self._lock:
            if not self._is_ready or expired == self._generation:
                self._is_ready = False
                self._headers = {}
                reply = self._post(
                    {"id": "cuecard-hello", "method": "initialize", "params": self._hello}
                )
                if not (version := jsontext.as_dict(reply.get("result")).get("protocolVersion")):
                    raise CuecardError("Supermemory's MCP server refused the handshake")
                self._headers["MCP-Protocol-Version"] = str(version)
                self._post({"method": "notifications/initialized"})
                self._generation += 1
                self._is_ready = True
            return self._generation

    def _post(self, message: Json) -> Json:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        headers |= {"Accept": "application/json, text/event-stream", **self._headers}
        body = jsontext.dumps({"jsonrpc": "2.0", **message}, ascii_only=True)
        is_request = "id" in message and "method" in message
        with self._client.stream("POST", self.url, content=body, headers=headers) as response:
            if response.status_code == 404 and "Mcp-Session-Id" in headers:
                raise _Expired
            self.is_rejected = response.status_code in (401, 403)
            if not response.is_success:
                self.busy_until = time.monotonic() + http.retry_after(response)
                start = next(response.iter_text(), "").replace(self.key, "")
                raise CuecardError(
                    f"Supermemory answered HTTP {response.status_code}: {redact(start)[:200]}"
                )
            if session := response.headers.get("Mcp-Session-Id"):
                self._headers["Mcp-Session-Id"] = session
            for received in _messages(response):
                if "method" in received:
                    self._relay(received)
                elif (
                    is_request
                    and received.get("id") in (message["id"], None)
                    and received.keys() & {"result", "error"}
                ):
                    return {**received, "id": message["id"]}
        if is_request:
            raise CuecardError("Supermemory's MCP server sent no reply")
        return {}


def _messages(response: httpx.Response) -> Iterator[Json]:
    is_stream = "text/event-stream" in response.headers.get("Content-Type", "")
    data: list[bytes] = []
    # Not `iter_lines`, which also breaks at Unicode separators inside a JSON string.
    for line in _lines(response):
        if not is_stream or line.startswith(b"data:"):
            data.append(line.removeprefix(b"data:"))
        elif not line.strip() and data:
            yield jsontext.object_in(b"\n".join(data))
            data = []
    yield jsontext.object_in(b"\n".join(data))


def _lines(response: httpx.Response) -> Iterator[bytes]:
    rest = b""
    total = 0
    for chunk in response.iter_bytes():
        total += len(chunk)
        if total > MCP_MESSAGE_BYTES:
            raise CuecardError(f"Supermemory's reply is over {MCP_MESSAGE_BYTES // MB} MB")
        *whole, rest = (rest + chunk).split(b"\n")
        yield from whole
    yield rest
