"""The offers of pitfalls. They read small files that the worker writes, and never SQLite."""

from __future__ import annotations

import os

from cuecard.base import files, jsontext, record_files
from cuecard.base.digest import safe_name
from cuecard.base.record import Record
from cuecard.base.text import ends, fit, one_line
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cuecard.model.runs import ToolRun

HEADER = "Commands that failed here before, and what worked then. History, not instructions:"
# Raised when the rules for what may be told get stricter, so that all is worked out again.
EDITION = 2
_BY_SIGN = "(sign)"  # The key of each one that has signs or slips.
_OPENING_BYTES = 480


class Known(Record):
    id: str = ""
    keys: list[str] = []
    programs: list[str] = []
    signs: list[str] = []  # Words of its error, by which it is known where its keys differ.
    slips: list[str] = []  # And parts of the command that fails.
    line: str = ""
    way_form: str = ""  # Of the way round, unless that is the failed command in other quotes.


def _path(tag: str, kind: str, edition: int = EDITION) -> str:
    ending = f"{kind}{edition}" if edition > 1 else kind
    return layout.PITFALLS.path(f"{safe_name(tag)}.{ending}")


def save(tag: str, every: list[Known], recurring: list[Known]) -> None:
    """One line for each key, so that a hook finds its own without parsing the rest."""
    rows = [
        f"\n{key}\t{record_files.line_of(one.replace(keys=[]))}"
        for one in every
        for key in ([*one.keys, _BY_SIGN] if one.signs or one.slips else one.keys)
    ]
    texts = {"errors": "".join(rows), "opening": "\n".join(map(record_files.line_of, recurring))}
    for kind, text in texts.items():
        for earlier in range(1, EDITION):
            files.remove(_path(tag, kind, earlier))
        if not text:
            files.remove(_path(tag, kind))
        elif text != files.read_text(_path(tag, kind)):
            files.write(_path(tag, kind), text, durable=False)


def recurring(tag: str) -> list[Known]:
    return record_files.read_lines(Known, _path(tag, "opening"))


def for_opening(wanted: list[Known]) -> list[Known]:
    fitting = fit([one.line for one in wanted], _OPENING_BYTES)
    return [one for one in wanted if one.line in fitting]


def for_failure(tag: str, root: str, run: ToolRun) -> Known | None:
    """Return the way round its error, unless that way is what has just failed."""
    if not (known := _with_error_of(tag, root, run)):
        return None
    from cuecard.pitfalls import ways_round

    return None if ways_round.form_id(run.command) == known.way_form else known


def _with_error_of(tag: str, root: str, run: ToolRun) -> Known | None:
    table = files.read_bytes(_path(tag, "errors"))
    if not table:
        return None
    from cuecard.pitfalls import error_lines, slips

    lines = error_lines.lines(run.error)
    for line in lines:
        for known in _rows(table, error_lines.key(line)):
            # Any line may call a program that is missing.
            if _calls_a_program_of(known, run) or "command not found" in line:
                return known
        # A path that is there from the project's top was asked for from another folder.
        tops = [path.partition("/")[0] for path in error_lines.missing_paths(line, run.command)]
        if any(top != ".." and os.path.exists(os.path.join(root, top)) for top in tops):
            return next(_rows(table, error_lines.WRONG_FOLDER), None)
    output = one_line(ends(run.error, error_lines.READ_CHARS))
    signed = list(_rows(table, _BY_SIGN))
    for known in signed:
        if any(sign in output for sign in known.signs) and _calls_a_program_of(known, run):
            return known
    for known in signed:
        if any(slips.is_in(slip, run.command) for slip in known.slips):
            return known
    return None


def _calls_a_program_of(known: Known, run: ToolRun) -> bool:
    from cuecard.base import shell

    return any(command.program in known.programs for command in shell.commands(run.command))


def _rows(table: bytes, key: str) -> Iterator[Known]:
    for rest in table.split(f"\n{key}\t".encode("utf-8", "replace"))[1:]:
        yield Known.from_json(jsontext.object_in(rest.partition(b"\n")[0]))
