"""Supermemory's REST API: v5 through the official SDK, v3 and v4 through httpx."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httpx

from cuecard.base import http, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, as_list, as_str, dicts
from cuecard.remote.accounts import Account
from cuecard.store import health, notices

_SOURCE = {"x-sm-source": "cursor"}
_ACCEPTED = ("unknown", "queued", "extracting", "chunking", "embedding", "indexing", "done")
_CAUSES = {401: "rejected", 403: "forbidden", 402: "quota", 429: "busy", 409: "doubtful"}
_CAUSES |= dict.fromkeys((400, 413, 422), "refused")
_WORDS = {
    "rejected": "Supermemory rejected the key (HTTP {}): run `cuecard logout`, then `login`",
    "quota": "the Supermemory quota is used up (HTTP {}): see your plan in its console",
    "busy": "Supermemory's rate limit or quota was reached (HTTP {}): try again later",
}
_GUIDANCE = (
    "This space is the memory of one code repository, shared by several coding agents. Keep "
    "short facts that stand alone: preferences, agreed decisions, workflows, lessons learned, "
    "architecture, conventions and what setup needs. Reduce the assistant's replies to their "
    "outcomes. Leave out suggestions that were not accepted, passing command output and trivia."
)


class RemoteError(CuecardError):
    """Its `cause` is one of `_CAUSES`, or slow or unreachable."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def cause_of(error: Exception) -> str:
    return error.cause if isinstance(error, RemoteError) else "misconfigured"


def is_valid_tag(tag: str) -> bool:
    return bool(re.fullmatch(r"[a-zA-Z0-9_:-]{1,100}", tag))


def is_hosted(url: str) -> bool:
    return bool(re.fullmatch(r"(?i)https://api\.supermemory\.ai(:0*443|:)?/*", url))


def version_of(account: Account) -> str:
    try:
        parts = urlsplit(account.url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise CuecardError("baseUrl is not an http or https URL: see `cuecard config`")
    if account.version not in ("", "v5", "legacy"):
        raise CuecardError(f"apiVersion must be v5 or legacy, not {account.version[:20]!r}")
    return account.version or ("v5" if is_hosted(account.url) else "legacy")


class Service:
    def __init__(self, account: Account) -> None:
        self.account = account
        self.version = version_of(account)
        self._sdk: Any = None
        if self.version == "v5":
            from supermemory import Supermemory  # Slow, so done before any request's clock starts.

            self._sdk = Supermemory

    def profile(self, tag: str, about: str) -> tuple[list[str], list[str]]:
        body = {"containerTag": tag, "q": about}
        found = as_dict(
            self._post(tag, "/v4/profile", body, lambda sdk: sdk.profile(tag)).get("profile")
        )
        return _facts(found.get("static")), _facts(found.get("dynamic"))

    def search(self, tag: str, query: str) -> list[Json]:
        options = {"search_mode": "memories", "threshold": 0.55, "limit": 10, "rerank": "none"}
        reply = self._post(
            tag,
            "/v4/profile",
            {"containerTag": tag, "q": query},
            lambda sdk: sdk.search(tag, query=query, rewrite_query=False, **options),
        )
        return dicts(as_dict(reply.get("searchResults")).get("results") or reply.get("results"))

    def add(self, tag: str, name: str, content: str, metadata: Json) -> None:
        """Upload a document, or raise: only a valid acceptance returns."""
        shared: Json = {"content": content, "metadata": metadata}
        options = {"supporting_context": _GUIDANCE, "task_type": "memory", "dreaming": "dynamic"}
        reply = self._post(
            tag,
            "/v3/documents",
            {**shared, "containerTag": tag, "customId": name, "entityContext": _GUIDANCE},
            lambda sdk: sdk.add(tag, id=name, **shared, **options),
        )
        status = reply.get("status")
        is_known = status in _ACCEPTED or (self.version == "legacy" and status != "failed")
        if not (as_str(reply.get("id")) and is_known) or reply.get("error"):
            cause = "doubtful" if status == "failed" else "unreachable"
            raise RemoteError(cause, "Supermemory answered without accepting the upload")

    def _post(self, tag: str, path: str, body: Json, through_sdk: Callable[[Any], object]) -> Json:
        if not is_valid_tag(tag):
            raise RemoteError(
                "refused", f"{tag[:40]!r} is no valid tag: use up to 100 of A-Z a-z 0-9 _ : -"
            )
        if seconds := health.asked_to_wait(self.account.fingerprint):
            raise RemoteError("busy", f"Supermemory asked us to wait: {seconds:.0f} s are left")
        client = http.client(self.account.url, self.account.timeout)

        def send() -> httpx.Response:
            with client:
                if self._sdk:
                    return self._through_sdk(client, through_sdk)
                headers = {**_SOURCE, "Authorization": f"Bearer {self.account.key}"}
                return client.post(self.account.url + path, json=body, headers=headers)

        try:
            return self._read(http.within(self.account.timeout, send), tag)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            cause = "slow" if isinstance(error, httpx.TimeoutException) else "unreachable"
            raise RemoteError(
                cause, f"Supermemory is unreachable: {http.explain(error)}"
            ) from error

    def _through_sdk(self, client: httpx.Client, call: Callable[[Any], object]) -> httpx.Response:
        """Let the SDK send, and keep the raw reply: its parser fails on string facts."""
        replies: list[httpx.Response] = []

        def keep(response: httpx.Response) -> None:
            response.read()
            replies.append(response)

        client.event_hooks["response"].append(keep)
        account = self.account
        sdk = self._sdk(
            api_key=account.key, base_url=account.url, timeout=account.timeout, max_retries=0,
            default_headers=_SOURCE, http_client=client,
        )  # fmt: skip
        try:
            call(sdk)
        except Exception as error:
            if not replies:
                fault = error.__cause__ or error
                if not isinstance(fault, httpx.HTTPError):
                    fault = httpx.RequestError("")  # The SDK's own words may quote the key.
                raise fault from None
        return replies[0]

    def _read(self, response: httpx.Response, tag: str) -> Json:
        if not response.is_success:
            health.hold_off(self.account.fingerprint, http.retry_after(response))
            cause = _CAUSES.get(response.status_code, "unreachable")
            words = _WORDS.get(cause, "Supermemory is unreachable or failing (HTTP {})")
            if cause in ("refused", "doubtful"):
                words = "Supermemory refused the request (HTTP {})"
            if cause == "forbidden":
                words = (
                    f"this key may not use the tag {tag} (HTTP {{}}): widen its scope in "
                    "Supermemory"
                )
            raise RemoteError(cause, words.format(response.status_code))
        with contextlib.suppress(ValueError):
            if isinstance(reply := jsontext.loads(response.text), dict):
                return reply
        raise RemoteError("unreachable", "Supermemory is unreachable: the reply was not its JSON")


def _facts(found: object) -> list[str]:
    texts = (
        as_str(fact, *map(as_dict(fact).get, ("memory", "content"))) for fact in as_list(found)
    )
    return [text.strip() for text in texts if text]


def tell_once(account: Account, error: Exception) -> None:
    """Let the user hear of a failure that waiting will not cure."""
    if (cause := cause_of(error)) in ("rejected", "quota"):
        notices.post(f"{cause} {account.fingerprint}", f"{error}. Uploads wait meanwhile.")
    elif cause == "forbidden":
        notices.post(f"{error} {account.fingerprint}", f"{error}. Other projects go on.")


def all_is_well(account: Account) -> None:
    for cause in ("rejected", "quota"):
        notices.withdraw(f"{cause} {account.fingerprint}")
