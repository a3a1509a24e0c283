"""The turns of a chat, as they are captured and stored."""

from __future__ import annotations

from cuecard.base.record import SparseRecord
from cuecard.model.runs import ToolRun


class Turn(
    SparseRecord,
    unstored=(
        "offset",
        "row",
        "is_finished",
        "is_current",
        "is_interjection",
        "is_machines",
        "was_prodded",
        "prods",
        "sent_as",
    ),
):
    """A prompt, and all that the agent did about it. With no `user`, it adds to an earlier one."""

    id: str = ""  # First, because a stored line is found by how it starts.
    at: str = ""
    branch: str = ""
    key: str = ""  # The host's id for the turn.
    user: str = ""
    replies: list[str] = []
    runs: list[ToolRun] = []
    # The main runs as lines of text. Worked out on reading, unless the stored line has its own.
    trace: list[str] = []
    learn: str = ""  # Which model may read it: see `learn/readers.py`.
    model: str = ""  # The one that answered, on hosts where its name picks the provider.
    # "rewound" once the user has taken it back, and "retyped" if it came again. The last holds.
    fate: str = ""
    # Known only while it is being captured.
    offset: int = 0  # Where it starts in its transcript.
    row: str = ""  # The host's id for its first row.
    is_finished: bool = False
    is_current: bool = False  # It is the turn that the hook reported.
    is_interjection: bool = False  # It was typed within the turn before.
    is_machines: bool = False  # A timer or another agent sent it, so it is never stored.
    was_prodded: bool = False  # The host sent a prompt of its own within it.
    # Earlier releases made ids from these, which may still be stored or erased.
    prods: dict[str, list[str]] = {}  # The host's prompts within it, each with its times.
    sent_as: str = ""  # The prompt with the host's words round it.

    @property
    def is_rewound(self) -> bool:
        return self.fate == "rewound"
