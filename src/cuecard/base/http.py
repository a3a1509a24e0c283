"""The HTTP client that every request uses, and a limit on a call's total time."""

from __future__ import annotations

import functools
import os
import queue
import ssl
import threading
from collections.abc import Callable
from typing import TypeVar

import httpx

from cuecard.base import paths
from cuecard.base.errors import CuecardError

T = TypeVar("T")
_CA_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


@functools.cache
def _certificates() -> ssl.SSLContext:
    """Trust the system's authorities, the bundled ones, and any that a variable adds."""
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(cadata=certifi.contents())
    for name in _CA_VARIABLES:
        if os.path.isfile(path := paths.env(name)):
            try:
                context.load_verify_locations(path)
            except ssl.SSLError as error:
                raise CuecardError(f"{name} names {path}, which holds no certificate") from error
    return context


def client(url: str, timeout: float) -> httpx.Client:
    """Make a client that follows no redirect: one could carry a key or a chat elsewhere."""
    if url.lower().startswith("https"):
        verify = _certificates()
    else:
        verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading certificates is slow.
    try:
        return httpx.Client(timeout=timeout, verify=verify, follow_redirects=False)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise CuecardError("the proxy variables must name an http:// or https:// proxy") from error


def within(seconds: float, call: Callable[[], T]) -> T:
    """Run a call for so long in all. httpx's own limit is per read, which a trickle defeats."""
    outcome: queue.Queue[list[T] | Exception] = queue.Queue()

    def run() -> None:
        try:
            outcome.put([call()])
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        result = outcome.get(timeout=seconds)
    except queue.Empty:
        raise httpx.TimeoutException(f"no answer within {seconds:g} s") from None
    if isinstance(result, Exception):
        raise result
    return result[0]


def explain(error: Exception) -> str:
    """Word a transport fault. Some of them quote a header, and so are only named."""
    if isinstance(error, httpx.TimeoutException):
        return "it did not answer in time"
    return str(error) if isinstance(error, httpx.ConnectError) else type(error).__name__
