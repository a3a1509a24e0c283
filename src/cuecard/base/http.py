"""The HTTP client that every request uses, and a limit on a call's total time."""

from __future__ import annotations

import email.utils
import functools
import os
import queue
import ssl
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import httpx

from cuecard.base import clock, paths, urls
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
        # What is meant for this machine must not reach a proxy.
        is_local = urls.is_loopback(url)
        return httpx.Client(
            timeout=timeout, verify=verify, follow_redirects=False, trust_env=not is_local
        )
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


def retry_after(response: httpx.Response) -> float:
    """Return how many seconds a server has asked us to wait, up to a day."""
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(min(int(asked[:9]), clock.DAY))
    date = email.utils.parsedate_tz(asked)
    return min(max(0, email.utils.mktime_tz(date) - time.time()), clock.DAY) if date else 0


def explain(error: Exception) -> str:
    """Word a transport fault. Some of them quote a header, and so are only named."""
    if isinstance(error, httpx.TimeoutException):
        return "it did not answer in time"
    return str(error) if isinstance(error, httpx.ConnectError) else type(error).__name__
