"""VS Code's agent. It needs no wiring, as it runs Claude Code's hooks and Copilot CLI's."""

from __future__ import annotations

from cuecard.base.jsontext import Json, first_str
from cuecard.hosts.host import Host


def is_its_transcript(path: str) -> bool:
    return "/github.copilot-chat/transcripts/" in path.replace("\\", "/").lower()


def _has_marked(payload: Json) -> bool:
    """Some versions name the event in camelCase alone. Grok names it in both spellings."""
    is_camel_case = "hookEventName" in payload and "hook_event_name" not in payload
    transcript = first_str(payload, "transcript_path", "transcriptPath")
    return is_camel_case or is_its_transcript(transcript)


HOST = Host(
    name="vscode",
    label="VS Code",
    programs=(),
    folder_name=".vscode",
    has_marked=_has_marked,
    project_files=("AGENTS.md", ".github/copilot-instructions.md"),
    variable_prefix="VSCODE_",
    has_model_command=False,
)
