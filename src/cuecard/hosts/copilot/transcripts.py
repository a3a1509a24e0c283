"""Copilot's transcripts."""

from __future__ import annotations

import os

from cuecard.base.jsontext import as_dict, first_str
from cuecard.hosts import tool_calls
from cuecard.hosts.copilot import HOST, dialect
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Call, Row, RowFacts
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts


class _Reader(JsonLines):
    host = HOST
    patterns = ("session-state/{id}/events.jsonl", "session-state/{id}.jsonl")
    unread_patterns = ("history-session-state/*.json",)
    deletes_rewound = True
    own_marks = (b'"session.start"', b'"user.message"')
    row_marks = (
        b'"session.start"',
        b'"user.message"',
        b'"assistant.message"',
        b'"tool.execution_',
        b'"session.usage_record"',
    )

    def wrote(self, row: Json) -> bool:
        return row.get("type") in ("session.start", "user.message")

    def read(self, row: Json) -> Row:
        kind = row.get("type")
        data = as_dict(row.get("data"))
        is_subagents = row.get("agentId") or data.get("parentToolCallId")
        if is_subagents:
            return Row()
        if kind == "user.message" and data.get("isAutopilotContinuation"):
            return Row(is_prod=True, sent_as=first_str(data, "content"))
        if kind == "user.message" and first_str(data, "source") in ("", "user"):
            is_interjection = data.get("delivery") == "steering"
            return Row(prompt=first_str(data, "content"), is_interjection=is_interjection)
        if kind == "assistant.message":
            return Row(reply=first_str(data, "content"), model=_model(data))
        if kind == "session.usage_record":
            return Row(model=_model(as_dict(data.get("usage"))))
        if kind == "tool.execution_start":
            return Row(calls=[_call(data)])
        if kind == "tool.execution_complete":
            return _result(data)
        return Row()

    def facts(self, row: Json) -> RowFacts:
        data = as_dict(row.get("data"))
        context = as_dict(data.get("context"))
        return RowFacts(
            at=first_str(row, "timestamp"),
            row=first_str(row, "id"),
            branch=first_str(context, "branch"),
            workspace=first_str(context, "cwd"),
            session=first_str(data, "sessionId"),
        )

    def locate(self, path: str) -> Origin:
        folder, name = os.path.split(path)
        if os.path.basename(folder) == "session-state":
            return Origin(session=name.removesuffix(".jsonl"))
        return Origin(session=os.path.basename(folder))


def _model(usage: Json) -> str:
    """Return PROVIDER/MODEL. The provider is `own`, `github`, or empty where the row omits it."""
    provider = ""
    if "isByok" in usage:
        provider = "own" if usage["isByok"] else "github"
    name = first_str(usage, "model")
    return f"{provider}/{name}" if name else ""


def _call(data: Json) -> Call:
    # A patch is its call's only argument.
    arguments = as_dict(data.get("arguments")) or {"input": data.get("arguments")}
    tool = "mcp" if data.get("mcpServerName") else first_str(data, "toolName")
    return Call(id=first_str(data, "toolCallId"), tool=tool, arguments=arguments)


def _result(data: Json) -> Row:
    run = ToolRun(id=first_str(data, "toolCallId"))
    # `content` may have a hook's words after the tool's.
    output = first_str(as_dict(data.get("result")), "detailedContent", "content")
    if data.get("success"):
        dialect.set_outcome(run, output)
    else:
        tool_calls.fail(run, first_str(as_dict(data.get("error")), "message"))
    return Row(results=[run], outputs={run.id: output})


READER: Transcripts = _Reader()
