"""GitHub Copilot CLI."""

from __future__ import annotations

from cuecard.hosts.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json


def _has_marked(payload: Json) -> bool:
    """It is Claude Code's dialect with a time. Only some events name a transcript."""
    transcript = str(payload.get("transcript_path", "events.jsonl"))
    return "timestamp" in payload and transcript.endswith("events.jsonl")


HOST = Host(
    name="copilot",
    label="Copilot CLI",
    programs=("copilot",),
    folder_name=".copilot",
    folder_variable="COPILOT_HOME",
    has_marked=_has_marked,
    project_files=("AGENTS.md", ".github/copilot-instructions.md"),
    user_files=("copilot-instructions.md",),
    variable_prefix="COPILOT_",
    session_variable="COPILOT_AGENT_SESSION_ID",
    chat_variables=("COPILOT_CLI", "COPILOT_PROJECT_DIR"),
)
