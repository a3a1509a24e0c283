"""OpenCode as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, files, jsontext, paths, process
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts.host import ModelCall

ENV = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}


def program() -> list[str]:
    found = process.find_program("opencode", paths.home(".opencode", "bin"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    return []


def arguments(call: ModelCall) -> list[str]:
    agent = {"mode": "primary", "prompt": call.system, "permission": {"*": "deny"}}
    config = config_files.render({"agent": {"learn": agent}, "share": "disabled"})
    files.write(os.path.join(call.folder, "opencode.json"), config, durable=False)
    return ["run", "--pure", "--agent", "learn", "--title", "x", "--format", "json"]


def answer(output: str) -> Json:
    parts = [as_dict(jsontext.object_in(line).get("part")) for line in output.split("\n")]
    tokens = next((as_dict(part["tokens"]) for part in parts if "tokens" in part), {})
    return {
        "text": "".join(first_str(part, "text") for part in parts if part.get("type") == "text"),
        "usage": {"input_tokens": tokens.get("input"), "output_tokens": tokens.get("output")},
    }


def leftovers(call: ModelCall) -> list[str]:
    return []
