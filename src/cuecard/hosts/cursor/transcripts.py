"""Cursor's transcripts. They hold calls, but no results."""

from __future__ import annotations

import os
import re

from cuecard.base import paths
from cuecard.base.jsontext import as_dict, first_str
from cuecard.hosts import rows, tool_calls
from cuecard.hosts.cursor import HOST, plain_text
from cuecard.hosts.host import Origin
from cuecard.hosts.json_lines import JsonLines
from cuecard.hosts.turn_building import Row, RowFacts, calls_in
from cuecard.model.runs import ToolRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from cuecard.base.jsontext import Json
    from cuecard.hosts.host import Transcripts


_HOST_WRITTEN = ("<dynamic_tools>", "<system_notification>", "<system_reminder>", "<task_")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIMESTAMP = re.compile(r"(\w+) (\d+), (\d{4}), (\d+):(\d+)\s*([AP]M)? \(UTC([+-]\d+)?:?(\d+)?")


class _Reader(JsonLines):
    host = HOST
    patterns = (
        "projects/*/agent-transcripts/{id}/{id}.jsonl",
        "projects/*/agent-transcripts/{id}.jsonl",
        "projects/*/agent-transcripts/{id}.txt",
    )
    unread_patterns = ("chats/*/*/store.db",)
    own_marks = (b'"role"',)
    row_marks = (b'"user"', b'"assistant"', b'"turn_ended"')

    def open(self, path: str) -> BinaryIO:
        return rows.open_rows(path, plain_text.to_rows)

    def unread(self) -> list[str]:
        """The CLI keeps a database for each chat, but a transcript only for newer ones."""
        return [path for path in super().unread() if not self.find(_chat_of(path))]

    def wrote(self, row: Json) -> bool:
        return row.get("role") in ("user", "assistant")

    def read(self, row: Json) -> Row:
        role = row.get("role") or row.get("type")
        content = _content(row)
        if role == "user":
            return Row(prompt=_typed(tool_calls.text_of(content)))
        if role == "assistant":
            reply = tool_calls.text_of(content).replace("[REDACTED]", "")
            return Row(reply=reply, calls=calls_in(content))
        if role != "turn_ended":
            return Row()
        if error := first_str(row, "error"):
            return Row(runs=[ToolRun(outcome="failed", error=error)], ends_turn=True)
        return Row(ends_turn=True)

    def facts(self, row: Json) -> RowFacts:
        start = tool_calls.text_of(_content(row))[:2000]
        return RowFacts(at=_iso(start.partition("<timestamp>")[2].partition("<")[0]))

    def locate(self, path: str) -> Origin:
        origin = Origin(session=os.path.splitext(os.path.basename(path))[0])
        above, found, _ = path.replace(os.sep, "/").rpartition("/agent-transcripts/")
        slug = os.path.basename(above).strip("-")
        if found and slug:
            top = os.path.abspath(os.sep)
            without_drive = slug[2:] if paths.is_windows_path(top) else slug
            origin.workspace = _folder_named(top, without_drive) or os.path.join(top, slug)
        return origin


def _chat_of(database: str) -> str:
    return os.path.basename(os.path.dirname(database))


def _content(row: Json) -> object:
    return row.get("content") or as_dict(row.get("message")).get("content")


def _typed(text: str) -> str:
    start = text.find("<user_query>")
    end = text.rfind("</user_query>")
    if 0 <= start < end:
        text = text[start + len("<user_query>") : end]
    elif text.lstrip().startswith("<") and text.rstrip().endswith(">"):
        return ""
    if text.lstrip().startswith(_HOST_WRITTEN):
        return ""
    return text


def _iso(stamp: str) -> str:
    """Convert `Monday, Nov 9, 2026, 9:14 AM (UTC+1)`."""
    found = _TIMESTAMP.search(stamp)
    if not found or found[1][:3] not in _MONTHS:
        return ""
    day, year, hour, minute = map(int, found.group(2, 3, 4, 5))
    if found[6]:
        hour %= 12
    if found[6] == "PM":
        hour += 12
    zone = f"{int(found[7] or 0):+03d}:{int(found[8] or 0):02d}"
    month = _MONTHS.index(found[1][:3]) + 1
    return f"{year}-{month:02d}-{day:02d}T{hour:02d}:{minute:02d}:00{zone}"


def _slug_of(path: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "-", path).strip("-")


def _folder_named(parent: str, slug: str) -> str:
    """Find the folder behind a slug, which cannot be reversed, by walking the disk."""
    slug = _slug_of(slug)
    try:
        names = sorted(os.listdir(parent))
    except OSError:
        return ""
    for name in names:
        part = _slug_of(name)
        path = os.path.join(parent, name)
        if not (part and (slug + "-").startswith(part + "-") and os.path.isdir(path)):
            continue
        if slug == part:
            return path
        if found := _folder_named(path, slug[len(part) :]):
            return found
    return ""


READER: Transcripts = _Reader()
