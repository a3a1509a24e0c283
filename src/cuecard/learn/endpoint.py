"""Using an OpenAI-compatible endpoint as the model."""

from __future__ import annotations

import re

import httpx

from cuecard.base import http, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, as_dict, as_str, dicts, first_str
from cuecard.base.redact import clean
from cuecard.base.text import one_line, unique
from cuecard.config import policy
from cuecard.config.settings import Settings
from cuecard.hosts import tool_calls
from cuecard.learn.answers import BadAnswer, TooLong

_NOT_FOR_CHAT = ("embed", "rerank", "whisper", "tts", "dall-e", "moderation")
# How llama.cpp, LM Studio, vLLM, TGI and OpenAI refuse a prompt that does not fit.
_OVERFLOW = re.compile(
    r"(?i)context[ _](size|length|window)|n_ctx|(prompt|input) is too long|too many tokens"
    r"|maximum model length|max_new_tokens"
)


def ask(settings: Settings, instructions: str, text: str, schema: Json) -> tuple[str, int]:
    """Return the answer and the tokens used."""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    plain: Json = {"messages": messages}
    if name := settings.model_for("endpoint") or _default_model(settings):
        plain["model"] = name
    # The schema keeps a small model on the rails; a server that lacks the feature says 400.
    form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    response = _post(
        settings, {**plain, "response_format": form, "temperature": 0.2, "max_tokens": 6000}
    )
    if response.status_code in (400, 422):
        response = _post(settings, plain)
    if not response.is_success and (response.status_code == 413 or _OVERFLOW.search(response.text)):
        raise TooLong(_refusal(settings, response))
    if not response.is_success:
        raise CuecardError(_refusal(settings, response))
    reply = jsontext.object_in(response.content)
    choice = next(iter(dicts(reply.get("choices"))), {})
    if choice.get("finish_reason") == "length":
        raise BadAnswer("the model's answer was cut off at its length limit")
    tokens = as_dict(reply.get("usage")).get("total_tokens")
    answer = tool_calls.text_of(as_dict(choice.get("message")).get("content"))
    return answer, tokens if isinstance(tokens, int) else 0


def _default_model(settings: Settings) -> str:
    names = _chat_models(settings)
    here = [name for name in names if not policy.is_cloud_model(name)]
    if names and not here:
        raise CuecardError(
            f"the model endpoint lists only cloud models, such as {names[0]}: "
            "add a local one, or name one in `model`"
        )
    return as_str(*here)


def _chat_models(settings: Settings) -> list[str]:
    listed = dicts(jsontext.object_in(_request(settings, "/models", 5).content).get("data"))
    names = unique(first_str(model, "id") for model in listed)
    return [name for name in names if not any(kind in name.lower() for kind in _NOT_FOR_CHAT)]


def _refusal(settings: Settings, response: httpx.Response) -> str:
    reply = jsontext.object_in(response.content)
    reason = first_str(as_dict(reply.get("error")), "message")
    reason = reason or first_str(reply, "error", "message", "detail") or response.text
    if settings.model_key:
        reason = reason.replace(settings.model_key, "")
    said = (
        f"the model endpoint answered HTTP {response.status_code}: {one_line(clean(reason, 160))}"
    )
    if response.status_code != 404:
        return said
    if names := _chat_models(settings):
        return f"{said}; set `model` to one of {', '.join(names[:5])}"
    return f"{said}; it lists no model, so check that `modelUrl` ends as it should, as in /v1"


def probe(settings: Settings) -> str:
    """Return what is wrong with the endpoint, if anything, without spending a call."""
    try:
        status = _request(settings, "/models", 5).status_code
    except CuecardError as error:
        return str(error)
    if status in (401, 403):
        return f"the model endpoint rejects the key (HTTP {status})"
    names = _chat_models(settings)
    wanted = settings.model_for("endpoint")
    if names and wanted and not any(name.startswith(wanted) for name in names):
        return f"the model endpoint has no {wanted}: it lists {', '.join(names[:5])}"
    return ""


def _post(settings: Settings, body: Json) -> httpx.Response:
    return _request(settings, "/chat/completions", settings.model_timeout_ms / 1000, body)


def _request(
    settings: Settings, path: str, seconds: float, body: Json | None = None
) -> httpx.Response:
    url = settings.model_url.rstrip("/") + path
    method = "POST" if body else "GET"
    headers = {"Authorization": f"Bearer {settings.model_key}"} if settings.model_key else {}
    try:
        with http.client(url, seconds) as client:
            return http.within(
                seconds, lambda: client.request(method, url, json=body, headers=headers)
            )
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise CuecardError(f"the model endpoint is unreachable: {http.explain(error)}") from error
