"""Claude Code."""

from __future__ import annotations

from cuecard.hosts.host import Host

HOST = Host(
    name="claude",
    label="Claude Code",
    programs=("claude",),
    folder_name=".claude",
    folder_variable="CLAUDE_CONFIG_DIR",
    has_marked=lambda payload: False,  # The others copy all that it sends.
    variable_prefix="CLAUDE",
    workspace_variable="CLAUDE_PROJECT_DIR",
    chat_variables=("CLAUDECODE", "CLAUDE_CODE_SESSION_ID"),
)
