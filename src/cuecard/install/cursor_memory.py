"""Taking over from cursor-memory."""

from __future__ import annotations

import os
from functools import partial

from cuecard.base import files
from cuecard.hosts.host import Host
from cuecard.install.changes import Changes
from cuecard.learn.cursor_memory import folder, is_installed

_SCRIPTS = ("lib", "git", "session-start", "capture", "extract-runner", "consolidate-runner")
_SKILLS = ("read", "extract", "consolidate", "feedback")


def take_over(changes: Changes, host: Host) -> None:
    """Move its scripts and skills aside, if they are this host's. Links are never followed."""
    scripts = [os.path.join("hooks", f"memory-{name}.js") for name in _SCRIPTS]
    skills = [os.path.join("skills", f"memory-{name}") for name in _SKILLS]
    is_there = is_installed() or any(os.path.lexists(folder(script)) for script in scripts)
    if host.folder() != folder() or not is_there:
        return
    for name in skills + scripts:
        old = folder(name)
        new = folder("cursor-memory-backup", name)
        while os.path.lexists(new):
            new += "~"
        if os.path.lexists(old):
            changes.steps.append((f"move cursor-memory's {old} to {new}", partial(_move, old, new)))


def _move(old: str, new: str) -> None:
    files.make_folder(os.path.dirname(new))
    os.rename(old, new)
