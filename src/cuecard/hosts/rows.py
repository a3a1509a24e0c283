"""A transcript file's rows, whichever way it was saved."""

from __future__ import annotations

import importlib
import io
import json
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

from cuecard.base import files, jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.limits import MB, TRANSCRIPT_LINE_BYTES
from cuecard.store import log

_WHOLE_FILE_BYTES = 4 * TRANSCRIPT_LINE_BYTES
_BUFFER_BYTES = 1 << 16  # Most openings are for the first few rows only.
_BOM = b"\xef\xbb\xbf"


def open_rows(path: str, from_text: Callable[[str], list[Json]] | None = None) -> BinaryIO:
    """Open a file as UTF-8 JSON Lines, converting the rarer forms in memory.

    `from_text` makes rows of a file that is not JSON Lines, or none if it is not its kind.
    """
    if path.endswith(".zst"):
        return _decompressed(path)
    if _is_plain(path):
        return open(path, "rb", buffering=_BUFFER_BYTES)
    if files.size(path) > _WHOLE_FILE_BYTES:
        raise CuecardError(f"{path} is over {_WHOLE_FILE_BYTES // MB} MB and not UTF-8 JSON Lines")
    text = files.read_text(path).lstrip()
    found = _array_rows(text)
    if from_text and not found and (path.endswith(".json") or not text.startswith("{")):
        found = from_text(text)
    if found:
        text = "".join(json.dumps(row) + "\n" for row in found)
    return io.BytesIO(text.encode("utf-8", "replace"))


def _decompressed(path: str) -> BinaryIO:
    if sys.version_info < (3, 14):
        raise CuecardError("a .zst file needs Python 3.14 or newer: or unpack it with `zstd -d`")
    zstd = importlib.import_module("compression.zstd")
    try:
        with zstd.open(path) as file:
            data = file.read(_WHOLE_FILE_BYTES + 1)
    except (zstd.ZstdError, EOFError) as error:
        raise CuecardError(f"{path} is damaged: {error}") from error
    if len(data) > _WHOLE_FILE_BYTES:
        raise CuecardError(f"{path} holds over {_WHOLE_FILE_BYTES // MB} MB: unpack it first")
    return io.BytesIO(data)


def _is_plain(path: str) -> bool:
    with open(path, "rb") as file:
        head = file.read(4096)
    start = head.replace(_BOM, b"").lstrip()
    is_other_format = start.startswith((b"[", b"user:", b"assistant:")) or path.endswith(
        (".txt", ".md", ".json")
    )
    has_bare_returns = b"}\r{" in head
    return not (is_other_format or has_bare_returns or files.is_utf16(head))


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
