"""OpenCode. It has no command hooks, so `shim.js` runs ours from its callbacks."""

from __future__ import annotations

import os

from cuecard.base import paths
from cuecard.hosts.host import Host


def data_folder() -> str:
    return os.path.join(paths.env("XDG_DATA_HOME") or paths.home(".local", "share"), "opencode")


def database() -> str:
    return os.path.join(data_folder(), paths.env("OPENCODE_DB") or "opencode.db")


def source_of(path: str, session: str) -> str:
    """Name one chat of a database."""
    return f"{path}#{session}"


def _linked_plugins() -> list[str]:
    from cuecard.base import config_files, jsontext

    named = jsontext.strings(config_files.read_or_empty(HOST.folder("opencode.json")).get("plugin"))
    if not named:
        return []
    from urllib.request import url2pathname  # Slow to load, and each `status` asks.

    return [url2pathname(plugin.removeprefix("file://")) for plugin in named]


HOST: Host = Host(
    name="opencode",
    label="OpenCode",
    programs=("opencode",),
    resume_command="opencode --session",
    folder_name=os.path.join(".config", "opencode"),
    project_folder=".opencode",
    folder_variable="XDG_CONFIG_HOME",
    moved_name="opencode",
    has_marked=lambda payload: "opencode" in payload,
    user_files=("AGENTS.md",),
    offsets_are_times=True,
    plugin_hooks=".opencode-plugin/cuecard.json",
    linked_plugins=_linked_plugins,
    provider_variables=(
        "OPENCODE_CONFIG",
        "OPENCODE_CONFIG_DIR",
        "OPENCODE_CONFIG_CONTENT",
        "OPENCODE_DISABLE_PROJECT_CONFIG",
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_KEY",
        "OPENAI_BASE_URL",
        "OPENAI_API_KEY",
        "AZURE_RESOURCE_NAME",
        "AWS_PROFILE",
        "AWS_REGION",
        "GOOGLE_CLOUD_PROJECT",
    ),
    variable_prefix="OPENCODE",
    chat_variables=("OPENCODE", "OPENCODE_PID"),
)
