"""Codex."""

from __future__ import annotations

import os

from cuecard.base.jsontext import Json, first_str
from cuecard.hosts.host import Host


def _has_marked(payload: Json) -> bool:
    transcript = os.path.basename(first_str(payload, "transcript_path"))
    is_unsaved = payload.get("transcript_path", "") is None and "model" in payload
    return "turn_id" in payload or transcript.startswith("rollout-") or is_unsaved


HOST = Host(
    name="codex",
    label="Codex",
    programs=("codex",),
    resume_command="codex resume",
    folder_name=".codex",
    folder_variable="CODEX_HOME",
    has_marked=_has_marked,
    user_files=("AGENTS.md",),
    plugin_hooks=".codex-plugin/hooks.json",
    variable_prefix="CODEX_",
    keeps_context_on_resume=True,
    has_model_command=False,  # It has no mode without tools, so it is never given a chat to read.
    hook_approval=(
        "Codex skips a hook that is new, or whose command changed, until you approve it: "
        "start codex, open /hooks, and approve Cuecard's."
    ),
)
