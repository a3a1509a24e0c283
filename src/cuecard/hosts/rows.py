"""A transcript file's rows, whichever way it was saved."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

from cuecard.core import files, jsontext, log
from cuecard.core.errors import CuecardError
from cuecard.core.limits import MB, TRANSCRIPT_LINE_BYTES

if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

_WHOLE_FILE_BYTES = 4 * TRANSCRIPT_LINE_BYTES
_BOM = b"\xef\xbb\xbf"
_SPEAKER = re.compile(r"^(user|assistant):[ \t]*$", re.MULTILINE)


def open_rows(path: str) -> BinaryIO:
    """Open a transcript as UTF-8 JSON Lines, converting the rarer forms in memory."""
    with open(path, "rb") as file:
        head = file.read(4096)
    start = head.replace(_BOM, b"").lstrip()
    whole = start.startswith((b"[", b"user:", b"assistant:")) or path.endswith(".txt")
    whole = whole or b"}\r{" in head
    if not whole and not files.wide_encoding(head):
        return open(path, "rb", buffering=MB)
    if files.size(path) > _WHOLE_FILE_BYTES:
        raise CuecardError(f"{path} is over {_WHOLE_FILE_BYTES // MB} MB and not UTF-8 JSON Lines")
    text = files.read_text(path).lstrip()
    if rows := _array_rows(text) or ([] if text.startswith("{") else _text_rows(text)):
        text = "".join(json.dumps(row) + "\n" for row in rows)
    return io.BytesIO(text.encode("utf-8", "replace"))


def lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yield each line and where it starts. An oversized one is passed over."""
    offset = file.tell()
    while line := file.readline(TRANSCRIPT_LINE_BYTES):
        if len(line) < TRANSCRIPT_LINE_BYTES or line.endswith(b"\n"):
            yield offset, line
            offset += len(line)
            continue
        while line and not line.endswith(b"\n"):
            line = file.readline(MB)
        log.write("capture", f"skip: a transcript line over {TRANSCRIPT_LINE_BYTES // MB} MB")
        offset = file.tell()


def parse(line: bytes) -> Json:
    return jsontext.object_in(files.decode(line))


def _array_rows(text: str) -> list[Json]:
    try:
        return jsontext.dicts(jsontext.loads(text)) if text.startswith("[") else []
    except ValueError:
        return []


def _text_rows(text: str) -> list[Json]:
    """Convert Cursor's older plain-text format to its JSON one."""
    rows: list[Json] = []
    parts = _SPEAKER.split(text)
    for role, body in zip(parts[1::2], parts[2::2]):
        unclosed = rows[-1]["content"] if rows and rows[-1]["role"] == "user" else ""
        if "<user_query>" in unclosed and "</user_query>" not in unclosed:
            rows[-1]["content"] += f"{role}:{body}"
        else:
            content = body if role == "user" else _text_blocks(body)
            rows.append({"role": role, "content": content})
    return rows


def _text_blocks(body: str) -> list[Json]:
    body = re.sub(r"(?s)<think>.*?(?:</think>|\Z)", "", body)
    said, *tools = re.split(r"(?m)^\[Tool (?=call\]|result\])", body)
    blocks: list[Json] = [{"type": "text", "text": re.sub(r"(?m)^\[Thinking\].*", "", said)}]
    for tool in tools:
        if tool.startswith("call]"):
            arguments = dict(reversed(re.findall(r"(?m)^  (\w+): (.*)", tool)))
            name = tool[len("call]") :].partition("\n")[0].strip()
            blocks.append({"type": "tool_use", "name": name, "input": arguments})
    return blocks
