"""Claude Code's transcripts."""

from __future__ import annotations

import os

from cuecard.base.jsontext import as_dict, dicts, first_str
from cuecard.hosts import speakers, tool_calls
from cuecard.hosts.claude import HOST, dialect
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Row, RowFacts, calls_in
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts


class _Reader(JsonLines):
    host = HOST
    patterns = ("projects/*/{id}.jsonl",)
    own_marks = (b'"user"', b'"assistant"')
    row_marks = (b'"user"', b'"assistant"', b'"queued_command"')

    def wrote(self, row: Json) -> bool:
        return row.get("type") in ("user", "assistant")

    def read(self, row: Json) -> Row:
        is_aside = row.get("isMeta") and not _is_machines(row)
        if row.get("isSidechain") or row.get("isCompactSummary") or is_aside:
            return Row()
        message = as_dict(row.get("message"))
        content = message.get("content")
        is_hosts_own = row.get("isApiErrorMessage") or message.get("model") == "<synthetic>"
        if row.get("type") == "assistant" and not is_hosts_own:
            return Row(reply=tool_calls.text_of(content), calls=calls_in(content))
        if row.get("type") == "attachment":
            return _queued(as_dict(row.get("attachment")))
        if row.get("type") != "user":
            return Row()
        results = []
        outputs = {}
        for part in dicts(content):
            if part.get("type") == "tool_result":
                result = _result(part, row)
                results.append(result)
                outputs[result.id] = tool_calls.text_of(part.get("content"))
        if results:
            return Row(results=results, outputs=outputs)
        prompt = speakers.as_command(tool_calls.text_of(content).strip())
        return Row(prompt=prompt, is_machines=_is_machines(row))

    def facts(self, row: Json) -> RowFacts:
        branch = first_str(row, "gitBranch")
        return RowFacts(
            at=first_str(row, "timestamp"),
            row=first_str(row, "uuid"),
            branch="" if branch == "HEAD" else branch,
            workspace=first_str(row, "cwd"),
            session=first_str(row, "sessionId"),
        )

    def key(self, row: Json) -> str:
        return first_str(row, "promptId")

    def locate(self, path: str) -> Origin:
        return Origin(session=os.path.splitext(os.path.basename(path))[0])

    def rewound(self, source: str, offset: int = 0) -> list[range]:
        if offset and not any(True for _ in self._forks(source, offset)):
            return []
        return list(self._forks(source, 0))

    def _forks(self, source: str, offset: int) -> Iterator[range]:
        """Yield what lies between two prompts that follow one message: the first was taken back.

        A prompt that follows a message from before `offset` yields an empty range.
        """
        message_at: dict[str, str] = {}  # By row: itself, or the last message above it.
        prompt_after: dict[str, int] = {}  # By message.
        is_linked = False  # Where no row names a parent, every prompt would seem the first.
        for start, row in self.marked_rows(source, offset, (b'"parentUuid"',)):
            own = first_str(row, "uuid")
            if not own or own in message_at or row.get("isSidechain"):
                continue
            parent = first_str(row, "parentUuid")
            is_linked = is_linked or bool(parent)
            above = message_at.get(parent, parent)
            is_message = self.wrote(row) and not row.get("isMeta")
            message_at[own] = own if is_message or row.get("logicalParentUuid") else above
            if row.get("type") != "user" or _has_results(row) or not self.read(row).prompt:
                continue
            if above in prompt_after and is_linked:
                yield range(prompt_after[above], start)
            elif offset and prompt_after and above not in message_at:
                yield range(0)
            prompt_after[above] = start


def _is_machines(row: Json) -> bool:
    sender = as_dict(row.get("origin")).get("kind", "human")
    return row.get("promptSource") == "system" or sender != "human"


def _queued(attachment: Json) -> Row:
    """Read what was typed while the agent worked."""
    is_prompt = attachment.get("commandMode", "prompt") == "prompt"
    is_typed = not (attachment.get("isMeta") or _is_machines(attachment))
    if attachment.get("type") == "queued_command" and is_prompt and is_typed:
        return Row(prompt=tool_calls.text_of(attachment.get("prompt")), is_interjection=True)
    return Row()


def _has_results(row: Json) -> bool:
    parts = dicts(as_dict(row.get("message")).get("content"))
    return any(part.get("type") == "tool_result" for part in parts)


def _result(part: Json, row: Json) -> ToolRun:
    run = ToolRun(id=first_str(part, "tool_use_id"))
    if part.get("is_error"):
        dialect.set_failure(run, tool_calls.text_of(part.get("content")))
    else:
        dialect.set_success(run, as_dict(row.get("toolUseResult")))
    return run


READER: Transcripts = _Reader()
