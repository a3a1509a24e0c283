"""Cursor: editor, CLI and Cloud Agents."""

from __future__ import annotations

from cuecard.base.jsontext import Json, first_str
from cuecard.hosts.host import Host


def _has_marked(payload: Json) -> bool:
    # Only its events' names start with a small letter.
    is_its_event = first_str(payload, "hook_event_name")[:1].islower()
    return is_its_event or "cursor_version" in payload or "conversation_id" in payload


HOST = Host(
    name="cursor",
    label="Cursor",
    programs=("cursor", "cursor-agent"),
    resume_command="cursor-agent --resume",
    resume_caveat="That is for a chat of Cursor's CLI. The editor has its own in its history.",
    folder_name=".cursor",
    has_marked=_has_marked,
    project_files=("AGENTS.md", ".cursorrules"),
    plugin_hooks="hooks.json",
    provider_variables=("CURSOR_API_ENDPOINT", "CURSOR_API_KEY"),
    withheld_variables=("CURSOR_API_KEY",),
    second_try_after="sandbox",
    variable_prefix="CURSOR_",
    workspace_variable="CURSOR_PROJECT_DIR",
    chat_variables=("CURSOR_TRANSCRIPT_PATH",),
    transcript_has_outcomes=False,
    briefs_subagents_late=True,
    has_cloud_agents=True,
    windows_warning="started from Git Bash, Cursor's CLI may block every prompt that has a hook",
)
