"""What a hook leaves for the worker."""

from __future__ import annotations

from cuecard.model.chats import ChatSnapshot
from cuecard.model.runs import ToolRun


class CaptureJob(ChatSnapshot):
    """Work that a hook has acknowledged, and the worker has yet to do."""

    moment: str = ""  # A hook's moment, or "sweep".
    size: int = 0  # How far the transcript reached then.
    runs: list[ToolRun] = []  # As the hooks saw them, where the transcript has no outcomes.
    completed: bool = True
    counted: bool = False  # It counts towards the next extraction.
    follow_up: bool = False
    tries: int = 0
