"""Gemini as a model."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from cuecard.base import config_files, files, paths, process
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts import model_calls
from cuecard.hosts.gemini import HOST
from cuecard.hosts.host import ModelCall

# The folder that it trusts is our own, and empty but for these settings.
ENV = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": "system.md"}
_ASSIGNMENT = re.compile(r"""(?m)^\s*(?:export\s+)?(\w+)\s*=[ \t]*["']?([^\s"'#]*)""")


def program() -> list[str]:
    found = process.find_program("gemini")
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def variable_sources(workspace: str) -> list[dict[str, str]]:
    """It loads the nearest `.env`, and only that one."""
    places = (
        os.path.join(folder, name)
        for folder in (*paths.upwards(workspace), paths.home())
        for name in (os.path.join(".gemini", ".env"), ".env")
    )
    nearest = next(map(files.read_text, filter(os.path.isfile, places)), "")
    return [dict(os.environ), dict(_ASSIGNMENT.findall(nearest))]


def _sign_in(workspace: str) -> str:
    """Return the way of signing in that the project chose, or else the user."""
    for folder in (os.path.join(workspace, ".gemini"), HOST.folder()):
        security = as_dict(config_files.read(os.path.join(folder, "settings.json")).get("security"))
        if chosen := first_str(as_dict(security.get("auth")), "selectedType"):
            return chosen
    return ""


def arguments(call: ModelCall) -> list[str]:
    sign_in = _sign_in(call.workspace)
    # Vertex AI refuses an empty list of tools. This one can only list the call's folder.
    is_vertex = sign_in == "vertex-ai" or call.env.get("GOOGLE_GENAI_USE_VERTEXAI") == "true"
    own: Json = {
        "tools": {"core": ["list_directory"] if is_vertex else [], "discoveryCommand": ""},
        "hooksConfig": {"enabled": False},
    }
    if sign_in:
        own["security"] = {"auth": {"selectedType": sign_in}}
    settings = os.path.join(call.folder, ".gemini", "settings.json")
    files.write(settings, config_files.render(own), durable=False)
    files.write(os.path.join(call.folder, ENV["GEMINI_SYSTEM_MD"]), call.system, durable=False)
    model = call.wanted_model or "flash"
    return ["-e", "none", "--allowed-mcp-server-names", "none", "-m", model, "-o", "json"]


def answer(output: str) -> Json:
    reply = model_calls.json_answer(output)
    models = as_dict(as_dict(reply.get("stats")).get("models")).values()
    tokens = next((as_dict(as_dict(model).get("tokens")) for model in models), {})
    usage = {"input_tokens": tokens.get("prompt"), "output_tokens": tokens.get("candidates")}
    return {**reply, "usage": usage}


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
