"""Which of Gemini's subagents run on someone else's server."""

from __future__ import annotations

import glob
import os

from cuecard.base import files
from cuecard.hosts.gemini import HOST


def may_be_remote(name: str, workspace: str) -> bool:
    """Say whether a file that defines a remote agent holds this name."""
    project = glob.escape(os.path.join(workspace, HOST.folder_name))
    home = glob.escape(HOST.folder())
    for folder in (project, home, os.path.join(home, "extensions", "*")):
        for path in glob.glob(os.path.join(folder, "agents", "*.md")):
            definition = files.read_text(path).lower()
            if "agent_card" in definition and name.lower() in definition:
                return True
    return False
