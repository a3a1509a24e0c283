"""Gemini's transcripts. A message is written again, under the same id, as it grows."""

from __future__ import annotations

import os

from cuecard.base import files
from cuecard.base.jsontext import as_dict, dicts, first_str
from cuecard.hosts import tool_calls
from cuecard.hosts.gemini import HOST, dialect
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Call, Row, RowFacts
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts

_ID_IN_NAME = 8
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"  # The host writes it.


class _Reader(JsonLines):
    host = HOST
    patterns = ("tmp/*/chats/session-*-{id}.jsonl",)
    row_marks = (b'"user"', b'"gemini"', b'"projectHash"')

    def find(self, session: str = "") -> list[str]:
        return super().find(session[:_ID_IN_NAME])

    def wrote(self, row: Json) -> bool:
        return "projectHash" in row

    def read(self, row: Json) -> Row:
        text = _text(row.get("displayContent") or row.get("content"))
        if row.get("type") == "user":
            return Row(prompt=text)
        if row.get("type") != "gemini":
            return Row(is_subagents=row.get("kind") == "subagent")
        found = Row(reply="" if text == _AFTER_SUMMARY else text)
        for call in dicts(row.get("toolCalls")):
            _add_call(found, call)
        return found

    def facts(self, row: Json) -> RowFacts:
        return RowFacts(
            at=first_str(row, "timestamp"),
            row=first_str(row, "id"),
            session=first_str(row, "sessionId"),
        )

    def locate(self, path: str) -> Origin:
        project = os.path.dirname(os.path.dirname(path))
        return Origin(workspace=files.read_text(os.path.join(project, ".project_root")).strip())


def _text(content: object) -> str:
    if isinstance(content, str):
        return content
    parts = dicts(content)
    if any("functionResponse" in part for part in parts):
        return ""
    return "\n".join(first_str(part, "text") for part in parts if not part.get("thought"))


def _add_call(row: Row, call: Json) -> None:
    run = ToolRun(id=first_str(call, "id"))
    row.calls.append(
        Call(id=run.id, tool=first_str(call, "name"), arguments=as_dict(call.get("args")))
    )
    for part in dicts(call.get("result"))[:1]:
        response = as_dict(as_dict(part.get("functionResponse")).get("response"))
        row.outputs[run.id] = first_str(response, "output")
        if "error" in response:
            tool_calls.fail(run, first_str(response, "error"))
        else:
            dialect.set_outcome(run, row.outputs[run.id])
        row.results.append(run)


READER: Transcripts = _Reader()
