"""Codex's transcripts, which it calls rollouts."""

from __future__ import annotations

import os

from cuecard.base.jsontext import as_dict, as_str, first_str, strings
from cuecard.hosts import tool_calls
from cuecard.hosts.codex import HOST, legacy
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Row, RowFacts
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts


_ID_LENGTH = 36  # A file's name ends in the chat's UUID.
_ROLLED_BACK = b'"thread_rolled_back"'


class _Reader(JsonLines):
    host = HOST
    patterns = (
        "sessions/*/*/*/rollout-*{id}.jsonl",
        "sessions/*/*/*/rollout-*{id}.jsonl.zst",
        "archived_sessions/rollout-*{id}.jsonl",
        "archived_sessions/rollout-*{id}.jsonl.zst",
        "sessions/rollout-*{id}.jsonl",
    )
    unread_patterns = ("sessions/rollout-*.json",)
    own_marks = (b'"session_meta"', b'"event_msg"')
    row_marks = (b'"item_completed"', b'"task_complete"', b'"session_meta"', *legacy.MARKS)

    def wrote(self, row: Json) -> bool:
        return row.get("type") in ("session_meta", "event_msg")

    def read(self, row: Json) -> Row:
        payload = as_dict(row.get("payload"))
        if row.get("type") == "session_meta":
            return Row(is_subagents="subagent" in as_dict(payload.get("source")))
        if payload.get("type") == "item_completed":
            return _item(as_dict(payload.get("item")))
        if payload.get("type") == "task_complete":
            return Row(ends_turn=True)
        return legacy.read(payload)

    def facts(self, row: Json) -> RowFacts:
        payload = as_dict(row.get("payload"))
        if row.get("type") != "session_meta":
            return RowFacts(at=first_str(row, "timestamp"))
        return RowFacts(
            workspace=first_str(payload, "cwd"),
            session=first_str(payload, "id"),
            branch=first_str(as_dict(payload.get("git")), "branch"),
        )

    def key(self, row: Json) -> str:
        return first_str(as_dict(row.get("payload")), "turn_id")

    def locate(self, path: str) -> Origin:
        name = os.path.basename(path).partition(".jsonl")[0]
        return Origin(session=name[-_ID_LENGTH:])

    def rewound(self, source: str, offset: int = 0) -> list[range]:
        if not self.has_mark(source, offset, _ROLLED_BACK):
            return []
        standing = [turn.offset for turn in self.turns(source)]
        found = []
        for start, row in self.marked_rows(source, 0, (_ROLLED_BACK,)):
            count = as_dict(row.get("payload")).get("num_turns")
            if isinstance(count, int) and count > 0:
                undone = [begun for begun in standing if begun < start][-count:]
                standing = [begun for begun in standing if begun not in undone]
                found.append(range(min(undone, default=start), start))
        return found


def _item(item: Json) -> Row:
    kind = item.get("type")
    if kind == "UserMessage":
        return Row(prompt=tool_calls.text_of(item.get("content")))
    if kind == "AgentMessage":
        return Row(reply=tool_calls.text_of(item.get("content")))
    if kind == "FileChange":
        return Row(runs=[_edit(item)])
    if kind == "CommandExecution":
        return Row(runs=[_command(item)])
    return Row()


def _edit(item: Json) -> ToolRun:
    changed = list(as_dict(item.get("changes")))
    run = ToolRun(id=first_str(item, "id"), kind="edit", paths=changed, outcome="ok")
    if item.get("status") in ("failed", "declined"):
        tool_calls.fail(run, first_str(item, "stderr", "stdout"))
    return run


def _command(item: Json) -> ToolRun:
    # As a list it is a shell, its flags, and the command.
    command = as_str(item.get("command"), *strings(item.get("command"))[-1:])
    run = ToolRun(id=first_str(item, "id"), kind="shell", command=command)
    tool_calls.finish(run, item.get("exit_code"), first_str(item, "aggregated_output"))
    return run


READER: Transcripts = _Reader()
