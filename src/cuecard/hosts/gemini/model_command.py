"""Gemini as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, files, process
from cuecard.base.jsontext import Json, as_dict
from cuecard.hosts import model_calls
from cuecard.hosts.gemini import HOST
from cuecard.hosts.host import ModelCall

# The folder that it trusts is our own, and empty but for these settings.
ENV = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": "system.md"}
_SETTINGS = {"tools": {"core": []}, "hooksConfig": {"enabled": False}}


def program() -> list[str]:
    found = process.find_program("gemini")
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def arguments(call: ModelCall) -> list[str]:
    settings = os.path.join(call.folder, ".gemini", "settings.json")
    files.write(settings, config_files.render({**_SETTINGS}), durable=False)
    files.write(os.path.join(call.folder, ENV["GEMINI_SYSTEM_MD"]), call.system, durable=False)
    return ["-e", "none", "--allowed-mcp-server-names", "none", "-m", "flash", "-o", "json"]


def answer(output: str) -> Json:
    reply = model_calls.json_answer(output)
    models = as_dict(as_dict(reply.get("stats")).get("models")).values()
    tokens = next((as_dict(as_dict(model).get("tokens")) for model in models), {})
    usage = {"input_tokens": tokens.get("prompt"), "output_tokens": tokens.get("candidates")}
    return {**reply, "usage": usage}


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
