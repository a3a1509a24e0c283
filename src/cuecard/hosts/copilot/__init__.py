"""GitHub Copilot CLI."""

from __future__ import annotations

from cuecard.base import paths
from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts.host import Host

_FIRST_WITH_PROGRESS = [1, 0, 55]


def _has_marked(payload: Json) -> bool:
    """It is Claude Code's dialect with a time. Only some events name a transcript."""
    if "hookEventName" in payload:
        return False  # VS Code's and Grok's have a time too.
    transcript = str(payload.get("transcript_path", payload.get("transcriptPath", "events.jsonl")))
    return "timestamp" in payload and transcript.endswith("events.jsonl")


def _notice_line(text: str) -> Json | None:
    """An older version, or VS Code, would take a second line for a broken reply."""
    version = paths.env("COPILOT_CLI_BINARY_VERSION").partition("-")[0]
    numbers = [int(part) for part in version.split(".") if part.isdecimal()]
    return {"type": "progress", "message": text} if numbers >= _FIRST_WITH_PROGRESS else None


def _linked_plugins() -> list[str]:
    """It runs a plugin from a local marketplace where it is."""
    from cuecard.base import config_files

    settings = config_files.read_or_empty(HOST.folder("settings.json"))
    marketplaces = as_dict(settings.get("extraKnownMarketplaces"))
    folders = []
    for plugin, is_enabled in as_dict(settings.get("enabledPlugins")).items():
        marketplace = as_dict(marketplaces.get(plugin.partition("@")[2]))
        if is_enabled and (folder := first_str(as_dict(marketplace.get("source")), "path")):
            folders.append(folder)
    return folders


HOST: Host = Host(
    name="copilot",
    label="Copilot CLI",
    programs=("copilot",),
    resume_command="copilot --resume",
    folder_name=".copilot",
    project_folder=".github",
    folder_variable="COPILOT_HOME",
    has_marked=_has_marked,
    project_files=("AGENTS.md", ".github/copilot-instructions.md"),
    user_files=("copilot-instructions.md",),
    plugin_hooks=".github/plugin/hooks.json",
    linked_plugins=_linked_plugins,
    notice_line=_notice_line,
    provider_variables=("COPILOT_HOME", "COPILOT_GH_HOST", "GH_HOST", "COPILOT_PROVIDER_BASE_URL"),
    withheld_variables=("COPILOT_PROVIDER_BASE_URL",),
    second_try_after="model",
    variable_prefix="COPILOT_",
    session_variable="COPILOT_AGENT_SESSION_ID",
    chat_variables=("COPILOT_CLI", "COPILOT_PROJECT_DIR"),
)
