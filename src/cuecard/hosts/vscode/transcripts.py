"""VS Code's transcripts. They do not say how a command ended."""

from __future__ import annotations

import os

from cuecard.base.jsontext import Json, as_dict, first_str
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Call, Row, RowFacts
from cuecard.hosts.vscode import HOST, is_its_transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.host import Transcripts


class _Reader(JsonLines):
    host = HOST
    patterns = ()  # Their folder depends on the system, edition and profile. Hooks name them.
    own_marks = (b'"session.start"',)
    row_marks = (b'"user.message"', b'"assistant.message"', b'"tool.execution_start"')

    def identify(self, source: str) -> Origin | None:
        """Its rows are like Copilot CLI's, so the path decides."""
        return super().identify(source) if is_its_transcript(os.path.abspath(source)) else None

    def wrote(self, row: Json) -> bool:
        return row.get("type") == "session.start"

    def read(self, row: Json) -> Row:
        data = as_dict(row.get("data"))
        if row.get("type") == "user.message":
            return Row(prompt=first_str(data, "content"))
        if row.get("type") == "assistant.message":
            return Row(reply=first_str(data, "content"))
        if row.get("type") == "tool.execution_start":
            call = Call(
                id=first_str(data, "toolCallId"),
                tool=first_str(data, "toolName"),
                arguments=as_dict(data.get("arguments")),
            )
            return Row(calls=[call])
        return Row()

    def facts(self, row: Json) -> RowFacts:
        context = as_dict(as_dict(row.get("data")).get("context"))
        return RowFacts(at=first_str(row, "timestamp"), workspace=first_str(context, "cwd"))

    def locate(self, path: str) -> Origin:
        return Origin(session=os.path.basename(path).removesuffix(".jsonl"))


READER: Transcripts = _Reader()
