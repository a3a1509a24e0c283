"""Grok CLI."""

from __future__ import annotations

from cuecard.base import files, paths
from cuecard.hosts.host import Host


def _skips_file(path: str) -> bool:
    """It reads a project's files only once the user has trusted that folder."""
    trusted = files.read_text(HOST.folder("trusted_folders.toml"))
    entries = (f'[folders."{folder}"]\ntrusted = true' for folder in paths.upwards(path))
    return not any(entry in trusted for entry in entries)


HOST: Host = Host(
    name="grok",
    label="Grok",
    programs=("grok",),
    resume_command="grok --resume",
    folder_name=".grok",
    folder_variable="GROK_HOME",
    has_marked=lambda payload: "hookEventName" in payload and "hook_event_name" in payload,
    project_files=("AGENTS.md", "CLAUDE.md"),
    skips_file=_skips_file,
    provider_variables=(
        "GROK_HOME",
        "GROK_CONFIG",
        "GROK_CONFIG_PATH",
        "GROK_XAI_API_BASE_URL",
        "GROK_MODELS_BASE_URL",
        "GROK_CLI_CHAT_PROXY_BASE_URL",
        "XAI_API_KEY",
    ),
    variable_prefix="GROK_",
    workspace_variable="GROK_WORKSPACE_ROOT",
    chat_variables=("GROK_SESSION_ID",),
    hooks_can_open_chat=False,
)
