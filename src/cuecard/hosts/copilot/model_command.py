"""Copilot as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, files, paths, process
from cuecard.base.jsontext import Json, as_dict
from cuecard.hosts import model_calls
from cuecard.hosts.copilot import HOST, wiring
from cuecard.hosts.host import ModelCall

ENV: dict[str, str] = {}
_CHEAP_MODEL = "gpt-5.6-luna"
_OWN_URL = "COPILOT_PROVIDER_BASE_URL"


def program() -> list[str]:
    found = process.find_program("copilot", paths.home(".local", "bin"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    if not paths.env(_OWN_URL):
        return []
    return ["Copilot keeps your own provider's URL from hooks: learn with `cuecard sync` here"]


def variable_sources(workspace: str) -> list[dict[str, str]]:
    return [dict(os.environ)]


def arguments(call: ModelCall) -> list[str]:
    model = _model(call)
    settings = os.path.join(call.folder, ".github", "copilot", "settings.json")
    files.write(settings, config_files.render({"disableAllHooks": True}), durable=False)
    servers = as_dict(config_files.read_or_empty(wiring.servers_path()).get("mcpServers"))
    # Older versions refuse the flag, without which our settings may be passed over.
    trust = ["--trust-folder"] if "--trust-folder" in call.ask_program(["--help"]) else []
    return [
        "-s", "--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps",
        *trust, *model_calls.model_flag(model),
        *(f"--disable-mcp-server={name}" for name in servers),
    ]  # fmt: skip


def _model(call: ModelCall) -> str:
    """Point the call at the chat's provider, and name a model there."""
    provider, _, used = call.chat_model.partition("/")
    if provider == "own" and _OWN_URL not in call.env:
        raise model_calls.OutOfReach(
            "these Copilot chats went to your own provider, whose URL it keeps from hooks: "
            f"run `cuecard sync` where {_OWN_URL} is set"
        )
    if provider == "github":
        call.env.pop(_OWN_URL, None)
    # An account's policy may rule out the cheap model.
    has_cheap = provider == "github" and not call.is_second_try
    return call.wanted_model or (_CHEAP_MODEL if has_cheap else used)


def answer(output: str) -> Json:
    return {"text": output.strip()}


def leftovers(call: ModelCall) -> list[str]:
    name = os.path.basename(call.folder)
    chats = files.listing(HOST.folder("session-state"))
    return [chat for chat in chats if name in _folder_of(chat)]


def _folder_of(chat: str) -> str:
    lines = files.read_text(os.path.join(chat, "workspace.yaml")).splitlines()
    return next((line for line in lines if line.startswith("cwd:")), "")
