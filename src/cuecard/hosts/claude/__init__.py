"""Claude Code."""

from __future__ import annotations

import os

from cuecard.hosts.host import Host

_OWN_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def _skips_file(path: str) -> bool:
    """It reads AGENTS.md only where it has no file of its own."""
    folder, name = os.path.split(path)
    has_own = any(os.path.exists(os.path.join(folder, own)) for own in _OWN_FILES)
    return name == "AGENTS.md" and has_own


def _memory_index(checkout: str) -> str:
    name = "".join(char if char.isascii() and char.isalnum() else "-" for char in checkout)
    return os.path.join("projects", name or "*", "memory", "MEMORY.md")


HOST = Host(
    name="claude",
    label="Claude Code",
    programs=("claude",),
    resume_command="claude --resume",
    folder_name=".claude",
    folder_variable="CLAUDE_CONFIG_DIR",
    has_marked=lambda payload: False,  # The others copy all that it sends.
    project_files=(*_OWN_FILES, "AGENTS.md"),
    skips_file=_skips_file,
    user_files=("CLAUDE.md",),
    memory_index=_memory_index,
    follows_mentions=True,
    plugin_hooks=".claude-plugin/hooks.json",
    provider_variables=(
        "CLAUDE_CONFIG_DIR",
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "ANTHROPIC_CUSTOM_HEADERS",
        "ANTHROPIC_DEFAULT_HAIKU_MODEL",
        "CLAUDE_CODE_USE_BEDROCK",
        "CLAUDE_CODE_SKIP_BEDROCK_AUTH",
        "ANTHROPIC_BEDROCK_BASE_URL",
        "AWS_BEARER_TOKEN_BEDROCK",
        "CLAUDE_CODE_USE_VERTEX",
        "CLAUDE_CODE_SKIP_VERTEX_AUTH",
        "ANTHROPIC_VERTEX_BASE_URL",
        "ANTHROPIC_VERTEX_PROJECT_ID",
        "CLOUD_ML_REGION",
        "CLAUDE_CODE_USE_FOUNDRY",
        "ANTHROPIC_FOUNDRY_BASE_URL",
        "ANTHROPIC_FOUNDRY_RESOURCE",
        "ANTHROPIC_FOUNDRY_API_KEY",
        "AWS_PROFILE",
        "AWS_REGION",
    ),
    variable_prefix="CLAUDE",
    workspace_variable="CLAUDE_PROJECT_DIR",
    chat_variables=("CLAUDECODE", "CLAUDE_CODE_SESSION_ID"),
)
