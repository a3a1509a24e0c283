"""Gemini CLI."""

from __future__ import annotations

from cuecard.base.jsontext import Json
from cuecard.hosts.host import Host

_OWN_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")


def _has_marked(payload: Json) -> bool:
    transcript = str(payload.get("transcript_path")).replace("\\", "/")
    return payload.get("hook_event_name") in _OWN_EVENTS or "/chats/session-" in transcript


HOST = Host(
    name="gemini",
    label="Gemini CLI",
    programs=("gemini",),
    resume_command="gemini --resume",
    folder_name=".gemini",
    folder_variable="GEMINI_CLI_HOME",
    moved_name=".gemini",
    has_marked=_has_marked,
    fork_keeps_times=False,
    project_files=("GEMINI.md",),
    user_files=("GEMINI.md",),
    follows_mentions=True,
    provider_variables=(
        "GEMINI_CLI_HOME",
        "GOOGLE_GEMINI_BASE_URL",
        "GOOGLE_VERTEX_BASE_URL",
        "CODE_ASSIST_ENDPOINT",
        "GOOGLE_GENAI_USE_VERTEXAI",
        "GOOGLE_GENAI_USE_GCA",
        "GOOGLE_CLOUD_PROJECT",
        "GOOGLE_CLOUD_LOCATION",
        "GOOGLE_APPLICATION_CREDENTIALS",
        "GEMINI_API_KEY",
        "GOOGLE_API_KEY",
    ),
    withheld_variables=("GOOGLE_APPLICATION_CREDENTIALS", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
    variable_prefix="GEMINI_",
    chat_variables=("GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR"),
    expands_prompts=True,
    # No `plugin_hooks`: they could only be in `hooks/hooks.json`, which Claude Code loads too.
)
