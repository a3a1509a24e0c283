"""Revision 2026-07-28 of MCP. It has no handshake: each request says which revision it speaks."""

from __future__ import annotations

from collections.abc import Sequence

from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.mcp import wire

VERSION = "2026-07-28"
_UNSUPPORTED_VERSION = -32022
_NO_SUCH_RESOURCE = -32002
_RETIRED_CODES = (*range(-32019, -31999), -32042)
_PREFIX = "io.modelcontextprotocol/"
_LISTS = {
    "tools": "toolsListChanged",
    "resources": "resourcesListChanged",
    "prompts": "promptsListChanged",
}


def version_of(params: Json) -> str:
    return first_str(as_dict(params.get("_meta")), _PREFIX + "protocolVersion")


def is_spoken_by(request: Json) -> bool:
    return version_of(as_dict(request.get("params"))) == VERSION


def with_current_code(error: Json) -> Json:
    """Replace a code of the earlier revisions, be it ours or the hosted server's."""
    if error.get("code") == _NO_SUCH_RESOURCE:
        return {**error, "code": wire.INVALID_PARAMS}
    if error.get("code") in _RETIRED_CODES:
        return {**error, "code": wire.INTERNAL_ERROR}
    return error


def client_of(params: Json) -> str:
    return first_str(as_dict(as_dict(params.get("_meta")).get(_PREFIX + "clientInfo")), "name")


def refusal(asked: str, others: Sequence[str]) -> Json:
    data = {"requested": asked, "supported": [VERSION, *others]}
    message = "Unsupported protocol version"
    return {"error": {"code": _UNSUPPORTED_VERSION, "message": message, "data": data}}


def for_hosted(params: Json) -> Json:
    """Our session with the hosted server speaks an earlier revision."""
    if not version_of(params):
        return params
    meta = {key: value for key, value in params["_meta"].items() if not key.startswith(_PREFIX)}
    return {**params, "_meta": meta}


def completed(method: str, result: Json, server: Json) -> Json:
    added: Json = {"resultType": "complete"}
    if method.endswith(("/list", "/read", "/discover")):
        added |= {"ttlMs": 0, "cacheScope": "private"}  # A login changes them at any time.
    meta = {**as_dict(result.get("_meta")), _PREFIX + "serverInfo": server}
    return {**added, **result, "_meta": meta}


def subscribe(request: object, params: Json) -> list[str]:
    """Acknowledge `subscriptions/listen`, and return the lists that it wants to hear of."""
    asked = as_dict(params.get("notifications"))
    kinds = [kind for kind, key in _LISTS.items() if asked.get(key)]
    agreed = {_LISTS[kind]: True for kind in kinds}
    notify(request, "notifications/subscriptions/acknowledged", notifications=agreed)
    return kinds


def notify(subscription: object, method: str, **params: object) -> None:
    meta = {_PREFIX + "subscriptionId": subscription}
    wire.send({"method": method, "params": {"_meta": meta, **params}})
