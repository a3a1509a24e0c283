"""Gemini's transcripts. A message is written again, under the same id, as it grows."""

from __future__ import annotations

import os
from typing import BinaryIO

from cuecard.base import config_files, files, jsontext
from cuecard.base.digest import sha
from cuecard.base.jsontext import as_dict, dicts, first_str
from cuecard.hosts import rows, speakers, tool_calls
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
_REWIND = b'"$rewindTo"'
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"  # The host writes it.
_GO_ON = "Please continue."  # And this, when the model stops midway.


class _Reader(JsonLines):
    host = HOST
    patterns = ("tmp/*/chats/session-*-{id}.jsonl", "tmp/*/chats/session-*-{id}.json")
    own_marks = (b'"projectHash"',)
    row_marks = (b'"user"', b'"gemini"', b'"projectHash"')

    def find(self, session: str = "") -> list[str]:
        return super().find(session[:_ID_IN_NAME])

    def open(self, path: str) -> BinaryIO:
        return rows.open_rows(path, _older_rows)

    def wrote(self, row: Json) -> bool:
        return "projectHash" in row

    def read(self, row: Json) -> Row:
        if row.get("type") == "user":
            return _prompt(row)
        if row.get("type") != "gemini":
            return Row(is_subagents=row.get("kind") == "subagent")
        text = _text(row.get("displayContent") or row.get("content"))
        return _answer("" if text == _AFTER_SUMMARY else text, dicts(row.get("toolCalls")))

    def facts(self, row: Json) -> RowFacts:
        return RowFacts(
            at=first_str(row, "timestamp"),
            row=first_str(row, "id"),
            session=first_str(row, "sessionId"),
        )

    def locate(self, path: str) -> Origin:
        project = os.path.dirname(os.path.dirname(path))
        named = files.read_text(os.path.join(project, ".project_root")).strip()
        return Origin(workspace=named or _folder_hashed_as(os.path.basename(project)))

    def rewound(self, source: str, offset: int = 0) -> list[range]:
        if not self.has_mark(source, offset, _REWIND):
            return []
        written: dict[str, int] = {}
        found = []
        for start, row in self.marked_rows(source, 0, (b'"id"', _REWIND)):
            if first := first_str(row, "$rewindTo"):
                found.append(range(written.get(first, start), start))
            else:
                written.setdefault(first_str(row, "id"), start)
        return found


def _folder_hashed_as(name: str) -> str:
    """Older versions name a project only by its path's hash."""
    registry = config_files.read_or_empty(HOST.folder("projects.json"))
    known = [*as_dict(registry.get("projects")), os.getcwd()]
    return next((folder for folder in known if sha(folder, 64) == name), "")


def _older_rows(text: str) -> list[Json]:
    """Older versions keep a chat as one object, with the messages inside."""
    chat = jsontext.object_in(text)
    if "projectHash" not in chat:
        return []
    header = {key: chat.get(key) for key in ("sessionId", "projectHash", "kind")}
    return [header, *dicts(chat.get("messages"))]


def _prompt(row: Json) -> Row:
    sent = speakers.without_injected(_text(row.get("content")))
    shown = speakers.without_injected(_text(row.get("displayContent")))
    if sent and shown and shown not in sent:
        # When the host or a hook makes the model go on, the last prompt is shown again.
        may_be_expanded = shown.startswith("/") or "@" in shown
        if not may_be_expanded or sent == _GO_ON or speakers.is_machines(sent):
            return Row(is_prod=True, sent_as=shown)
    whole = shown or sent
    typed = dialect.unwrapped(whole)
    return Row(prompt=typed, sent_as="" if typed == whole else whole)


def _text(content: object) -> str:
    if isinstance(content, str):
        return content
    parts = dicts(content)
    if any("functionResponse" in part for part in parts):
        return ""
    return "\n".join(first_str(part, "text") for part in parts if not part.get("thought"))


def _answer(reply: str, written_calls: list[Json]) -> Row:
    calls = []
    results = []
    outputs = {}
    for call in written_calls:
        run = ToolRun(id=first_str(call, "id"))
        calls.append(
            Call(id=run.id, tool=first_str(call, "name"), arguments=as_dict(call.get("args")))
        )
        for part in dicts(call.get("result"))[:1]:
            response = as_dict(as_dict(part.get("functionResponse")).get("response"))
            outputs[run.id] = first_str(response, "output")
            if "error" in response:
                tool_calls.fail(run, first_str(response, "error"))
            else:
                dialect.set_outcome(run, outputs[run.id])
            results.append(run)
    return Row(reply=reply, calls=calls, results=results, outputs=outputs)


READER: Transcripts = _Reader()
