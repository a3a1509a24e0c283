"""OpenCode as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, jsontext, paths, process
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts.host import ModelCall
from cuecard.hosts.model_calls import OutOfReach
from cuecard.hosts.opencode import config

ENV = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}
_PROVIDER_KEYS = ("provider", "model", "small_model", "enabled_providers", "disabled_providers")
_CONTENT = "OPENCODE_CONFIG_CONTENT"
_AGENT = "cuecard-learn"


def program() -> list[str]:
    found = process.find_program("opencode", paths.home(".opencode", "bin"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def variable_sources(workspace: str) -> list[dict[str, str]]:
    return [dict(os.environ)]


def arguments(call: ModelCall) -> list[str]:
    # In a variable, our settings outrank the user's files, and no other variable turns them off.
    own = _with_projects_providers(call)
    call.env["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
    call.env[_CONTENT] = jsontext.dumps(own)
    resolved = jsontext.object_in(call.ask_program(["debug", "config", "--pure"]))
    model = _model(call, resolved)
    ours = {
        "agent": {_AGENT: {"mode": "primary", "prompt": call.system, "permission": {"*": "deny"}}},
        "mcp": {name: {"enabled": False} for name in as_dict(resolved.get("mcp"))},
        "small_model": model,
        "share": "disabled",
    }
    call.env[_CONTENT] = jsontext.dumps(config.merged(own, ours))
    return [
        "run", "--pure", "--agent", _AGENT, "--model", model, "--title", "x", "--format", "json",
    ]  # fmt: skip


def _with_projects_providers(call: ModelCall) -> Json:
    given = config_files.parse(_CONTENT, call.env.get(_CONTENT, ""))
    if call.env.get("OPENCODE_DISABLE_PROJECT_CONFIG", "").lower() in ("1", "true"):
        return given
    project = config.of_project(call.workspace)
    return config.merged({key: project[key] for key in _PROVIDER_KEYS if key in project}, given)


def _model(call: ModelCall, resolved: Json) -> str:
    """Name a model at the chat's provider: the user's choice, their small one, or the chat's."""
    used = call.chat_model or first_str(resolved, "model")
    if not (used and resolved):
        raise OutOfReach("OpenCode does not say which provider these chats went to")
    provider = used.partition("/")[0]
    options = as_dict(as_dict(as_dict(resolved.get("provider")).get(provider)).get("options"))
    if not call.is_chats_endpoint(first_str(options, "baseURL") or "default"):
        raise OutOfReach(f"OpenCode's provider {provider} has another URL than these chats had")
    listed = call.ask_program(["models", provider, "--pure"]).splitlines()
    wanted = [call.wanted_model, f"{provider}/{call.wanted_model}"]
    for name in (*wanted, first_str(resolved, "small_model"), used):
        if name.startswith(f"{provider}/") and name in listed:
            return name
    raise OutOfReach(f"these OpenCode chats went to {used}, which is not available here")


def answer(output: str) -> Json:
    parts = [as_dict(jsontext.object_in(line).get("part")) for line in output.split("\n")]
    tokens = next((as_dict(part["tokens"]) for part in parts if "tokens" in part), {})
    return {
        "text": "".join(first_str(part, "text") for part in parts if part.get("type") == "text"),
        "usage": {"input_tokens": tokens.get("input"), "output_tokens": tokens.get("output")},
    }


def leftovers(call: ModelCall) -> list[str]:
    return []
