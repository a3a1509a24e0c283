"""Records on disk: one to a small file, or one to a line."""

from __future__ import annotations

from cuecard.base import files, jsontext
from cuecard.base.version import FORMAT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    from cuecard.base.record import Record

    R = TypeVar("R", bound=Record)


def read(kind: type[R], path: str) -> R:
    """A file that is missing or damaged, in whole or in a field, gives the defaults."""
    try:
        return kind.from_json(jsontext.object_in(files.read_text(path)))
    except OSError:
        return kind()


def write(path: str, record: Record, *, durable: bool = False) -> None:
    text = jsontext.dumps({**record.to_json(), "v": FORMAT})
    files.write(path, text + "\n", durable=durable)


def read_lines(kind: type[R], path: str, holding: str = "") -> list[R]:
    """Read JSON Lines, or those `holding` a text, skipping any that was torn or damaged."""
    records = []
    for line in files.read_text(path).split("\n"):
        if line and holding in line and (fields := jsontext.object_in(line)):
            records.append(kind.from_json(fields))
    return records


def write_lines(path: str, records: Iterable[Record]) -> None:
    files.write(path, "".join(line_of(record) + "\n" for record in records))


def append(path: str, records: Iterable[Record], *, durable: bool = True) -> None:
    files.append(path, [line_of(record) for record in records], durable=durable)


def line_of(record: Record) -> str:
    return jsontext.dumps(record.to_json())
