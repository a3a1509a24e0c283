"""An agent's calls of its tools."""

from __future__ import annotations

from cuecard.base.record import SparseRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    RunKind = Literal["shell", "edit", "read", "other"]
    Outcome = Literal["ok", "failed", "unknown"]

# How a guard's refusal starts. A run that failed with it never ran.
GUARD_SIGNATURE = "Cuecard rule"
TEAM_GUARD_SIGNATURE = f"{GUARD_SIGNATURE} of the team"


class ToolRun(SparseRecord):
    """One call of a tool, and how it went."""

    id: str = ""  # The host's id for the call, or else its place in the turn.
    kind: RunKind = "other"
    command: str = ""
    paths: list[str] = []
    outcome: Outcome = "unknown"
    exit_code: int | None = None
    error: str = ""

    @property
    def has_failed(self) -> bool:
        return self.outcome == "failed"
