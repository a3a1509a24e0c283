"""Where the team's file is. A repository without one loads nothing else of this package."""

from __future__ import annotations

import os

from cuecard.base import paths
from cuecard.model.agents_marks import TEAM_FILE


def path(root: str) -> str:
    return os.path.join(root, *TEAM_FILE.split("/"))


def is_in(root: str) -> bool:
    return bool(root) and os.path.lexists(path(root))


def roots_above(workspace: str) -> list[str]:
    """List the folders whose file may apply, for when the project is not known yet."""
    return list(filter(is_in, paths.upwards(paths.normalise(workspace))))
