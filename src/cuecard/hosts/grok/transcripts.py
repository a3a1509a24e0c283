"""Grok's transcripts."""

from __future__ import annotations

import os
from urllib.parse import unquote

from cuecard.base import clock, config_files
from cuecard.base.jsontext import as_dict, as_str, dicts, first_str
from cuecard.hosts import tool_calls
from cuecard.hosts.grok import HOST, dialect
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Call, Row, RowFacts
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts
    from cuecard.model.turns import Turn

_REWIND = b'"rewind_marker"'


class _Reader(JsonLines):
    host = HOST
    patterns = ("sessions/*/{id}/updates.jsonl",)
    own_marks = (b'"update"',)
    row_marks = (b'_message_chunk"', b'"tool_call', b'"turn_completed"')

    def wrote(self, row: Json) -> bool:
        return "update" in as_dict(row.get("params"))

    def read(self, row: Json) -> Row:
        update = as_dict(as_dict(row.get("params")).get("update"))
        kind = update.get("sessionUpdate")
        if kind == "user_message_chunk":
            return _prompt(update)
        if kind == "agent_message_chunk":
            return Row(reply=tool_calls.text_of(update.get("content")))
        if kind == "tool_call":
            call = Call(
                id=first_str(update, "toolCallId"),
                tool=first_str(update, "title"),
                arguments=as_dict(update.get("rawInput")),
            )
            return Row(calls=[call])
        if kind == "tool_call_update" and update.get("status") in ("completed", "failed"):
            result = _result(update)
            return Row(results=[result], outputs={result.id: _shown(update)})
        return Row(ends_turn=kind == "turn_completed")

    def turns(self, source: str, offset: int = 0) -> Iterator[Turn]:
        summary = config_files.read_or_empty(os.path.join(os.path.dirname(source), "summary.json"))
        if not first_str(summary, "session_kind").startswith("subagent"):
            yield from super().turns(source, offset)

    def facts(self, row: Json) -> RowFacts:
        params = as_dict(row.get("params"))
        at = row.get("timestamp")
        if isinstance(at, int) and 0 < at < 1e11:
            at = clock.iso(at)
        return RowFacts(at=as_str(at), session=first_str(params, "sessionId"))

    def key(self, row: Json) -> str:
        params = as_dict(row.get("params"))
        return first_str(as_dict(params.get("_meta")), "promptId")

    def locate(self, path: str) -> Origin:
        above, session = os.path.split(os.path.dirname(path))
        workspace = unquote(os.path.basename(above))
        return Origin(session=session, workspace=workspace if os.path.isabs(workspace) else "")

    def rewound(self, source: str, offset: int = 0) -> list[range]:
        if not self.has_mark(source, offset, _REWIND):
            return []
        standing: dict[int, int] = {}  # Where each prompt starts, by its number.
        found = []
        for start, row in self.marked_rows(source, 0, (b'"promptIndex"', _REWIND)):
            update = as_dict(as_dict(row.get("params")).get("update"))
            number = as_dict(update.get("_meta")).get("promptIndex")
            first = update.get("target_prompt_index")
            if update.get("sessionUpdate") == "rewind_marker" and isinstance(first, int):
                undone = [standing.pop(later) for later in list(standing) if later >= first]
                found.append(range(min(undone, default=start), start))
            elif isinstance(number, int):
                standing.setdefault(number, start)
        return found


def _prompt(update: Json) -> Row:
    content = update.get("content")
    marks = as_dict(update.get("_meta")) | as_dict(as_dict(content).get("_meta"))
    is_machines = bool(marks.get("hideFromScrollback") or marks.get("syntheticPrompt"))
    model = first_str(marks, "modelId")
    return Row(model=model, prompt=tool_calls.text_of(content), is_machines=is_machines)


def _result(update: Json) -> ToolRun:
    run = ToolRun(id=first_str(update, "toolCallId"))
    dialect.set_outcome(run, as_dict(update.get("rawOutput")))
    if (run.has_failed or update["status"] == "failed") and not run.error:
        tool_calls.fail(run, _shown(update))
    return run


def _shown(update: Json) -> str:
    return tool_calls.text_of([part.get("content") for part in dicts(update.get("content"))])


READER: Transcripts = _Reader()
