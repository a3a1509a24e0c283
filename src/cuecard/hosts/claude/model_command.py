"""Claude Code as a model."""

from __future__ import annotations

import os
from collections.abc import Callable

from cuecard.base import config_files, files, jsontext, paths, process
from cuecard.base.jsontext import Json, as_dict, strings
from cuecard.hosts import model_calls
from cuecard.hosts.claude import HOST
from cuecard.hosts.host import ModelCall

ENV: dict[str, str] = {}
_FIRST_WITH_SAFE_MODE = (2, 1, 169)


def program() -> list[str]:
    found = process.find_program("claude", paths.home(".local", "bin"), HOST.folder("local"))
    return [found] if found else []


def caveats(ask_program: Callable[[list[str]], str]) -> list[str]:
    found = []
    version = ask_program(["--version"]).partition(" ")[0].strip()
    numbers = tuple(int(part) for part in version.split(".") if part.isdecimal())
    if numbers and numbers < _FIRST_WITH_SAFE_MODE:
        found.append(f"Claude Code {version} lacks --safe-mode, which needs 2.1.169: update it")
    if paths.env("CLAUDE_CODE_OAUTH_TOKEN"):
        found.append(
            "Claude Code keeps CLAUDE_CODE_OAUTH_TOKEN from hooks, so background learning cannot "
            "use it: log in with `claude`, or run `cuecard sync` from this shell"
        )
    return found


def variable_sources(workspace: str) -> list[dict[str, str]]:
    settings = [*_project_settings(workspace), _user_settings()]
    return [*map(_variables, settings), dict(os.environ)]


def _project_settings(workspace: str) -> list[Json]:
    folders = filter(None, (workspace, paths.checkout_root(workspace)))
    return [
        config_files.read(os.path.join(folder, ".claude", name))
        for folder in folders
        for name in ("settings.local.json", "settings.json")
    ]


def _user_settings() -> Json:
    return config_files.read_or_empty(HOST.folder("settings.json"))


def _variables(settings: Json) -> dict[str, str]:
    return {name: str(value) for name, value in as_dict(settings.get("env")).items()}


def _has_declined_key(env: dict[str, str]) -> bool:
    """A chat asks before it uses the key, and keeps its end. `-p` would use it regardless."""
    state = os.path.join(env.get("CLAUDE_CONFIG_DIR") or paths.home(), ".claude.json")
    responses = as_dict(jsontext.object_in(files.read_text(state)).get("customApiKeyResponses"))
    return env.get("ANTHROPIC_API_KEY", "").strip()[-20:] in strings(responses.get("rejected"))


def arguments(call: ModelCall) -> list[str]:
    helpers = {settings.get("apiKeyHelper") for settings in _project_settings(call.workspace)}
    if helpers - {None, _user_settings().get("apiKeyHelper")}:
        raise model_calls.OutOfReach(
            f"{call.workspace} signs in to Claude Code by its own apiKeyHelper, which Cuecard "
            "does not run: set CUECARD_MODEL_URL to learn from its chats"
        )
    if _has_declined_key(call.env):
        call.env.pop("ANTHROPIC_API_KEY", None)
    # The user's settings would override the call's variables, and these override both.
    contested = _variables(_user_settings()).keys() & HOST.provider_variables
    own = {"env": {name: call.env.get(name, "") for name in contested}, "language": ""}
    settings = os.path.join(call.folder, "settings.json")
    files.write(settings, config_files.render(own), durable=False)
    return [
        "-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--settings", settings,
        "--model", call.wanted_model or "haiku", "--system-prompt", call.system,
        "--output-format", "json",
    ]  # fmt: skip


def answer(output: str) -> Json:
    return model_calls.json_answer(output)


def leftovers(call: ModelCall) -> list[str]:
    return model_calls.named_after_folder(HOST, call)
