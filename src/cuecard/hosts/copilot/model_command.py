"""Copilot as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, files, paths, process
from cuecard.base.jsontext import Json, as_dict
from cuecard.hosts.copilot import HOST, wiring
from cuecard.hosts.host import ModelCall

ENV = {"COPILOT_AUTO_UPDATE": "false"}


def program() -> list[str]:
    found = process.find_program("copilot", paths.home(".local", "bin"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    if not paths.env("COPILOT_PROVIDER_BASE_URL"):
        return []
    return ["Copilot keeps your own provider's URL from hooks: learn with `cuecard sync` here"]


def arguments(call: ModelCall) -> list[str]:
    settings = os.path.join(call.folder, ".github", "copilot", "settings.json")
    files.write(settings, config_files.render({"disableAllHooks": True}), durable=False)
    servers = as_dict(config_files.read_or_empty(wiring.servers_path()).get("mcpServers"))
    return [
        "-s", "--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps",
        "--trust-folder", *(f"--disable-mcp-server={name}" for name in servers),
    ]  # fmt: skip


def answer(output: str) -> Json:
    return {"text": output.strip()}


def leftovers(call: ModelCall) -> list[str]:
    name = os.path.basename(call.folder)
    chats = files.listing(HOST.folder("session-state"))
    return [chat for chat in chats if name in _folder_of(chat)]


def _folder_of(chat: str) -> str:
    lines = files.read_text(os.path.join(chat, "workspace.yaml")).splitlines()
    return next((line for line in lines if line.startswith("cwd:")), "")
