"""Transcripts that are JSON Lines files. An offset is a number of bytes."""

from __future__ import annotations

import glob
import itertools
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from cuecard.base import files, process
from cuecard.base.digest import safe_name, sha
from cuecard.base.jsontext import Json
from cuecard.hosts import rows, turn_building
from cuecard.hosts.host import Host, Origin
from cuecard.hosts.turn_building import Row, RowFacts
from cuecard.model.turns import Turn

_ROWS_TO_IDENTIFY = 500


class JsonLines(ABC):
    host: Host
    patterns: tuple[str, ...]  # Where its files are in the host's folder, `{id}` for the chat.
    unread_patterns: tuple[str, ...] = ()  # Where it kept chats in a form that we cannot read.
    row_marks: tuple[bytes, ...]  # A line without any of these is skipped unparsed.
    own_marks: tuple[bytes, ...]  # Each row that `wrote` accepts has one of these.
    deletes_rewound = False

    @abstractmethod
    def wrote(self, row: Json) -> bool:
        """Say whether a row can only be this host's."""

    @abstractmethod
    def read(self, row: Json) -> Row: ...

    @abstractmethod
    def facts(self, row: Json) -> RowFacts: ...

    @abstractmethod
    def locate(self, path: str) -> Origin:
        """Return what a transcript's path gives away."""

    def key(self, row: Json) -> str:
        """Return the host's id for a row's turn. Each row is asked until one has it."""
        return ""

    def open(self, path: str) -> BinaryIO:
        return rows.open_rows(path)

    def find(self, session: str = "") -> list[str]:
        name = safe_name(session) if session else "*"
        return self._matching([pattern.format(id=name) for pattern in self.patterns])

    def unread(self) -> list[str]:
        return self._matching(self.unread_patterns)

    def _matching(self, patterns: Iterable[str]) -> list[str]:
        found = []
        for pattern in patterns:
            found += sorted(glob.glob(os.path.join(glob.escape(self.host.folder()), pattern)))
        # Our own model calls leave transcripts too.
        return [path for path in found if process.SCRATCH_PREFIX not in path]

    def chats_in(self, path: str) -> list[str]:
        return []

    def identify(self, source: str) -> Origin | None:
        if not os.path.isfile(source):
            return None
        origin = None
        is_marked = _search_for(self.own_marks)
        with self.open(source) as file:
            for _, line in itertools.islice(rows.lines(file), _ROWS_TO_IDENTIFY):
                if not is_marked(line):
                    continue
                row = rows.parse(line)
                if not self.wrote(row):
                    continue
                facts = self.facts(row)
                origin = origin or Origin()
                origin.session = origin.session or facts.session
                origin.workspace = facts.workspace
                if origin.workspace:
                    break
        if origin:
            by_path = self.locate(source)
            origin.session = origin.session or by_path.session
            origin.workspace = origin.workspace or by_path.workspace
        return origin

    def stamp(self, source: str) -> str:
        return files.stamp(source) if os.path.isfile(source) else ""

    def end(self, source: str) -> int:
        return files.size(source)

    def anchor(self, source: str, offset: int) -> str:
        with self.open(source) as file:
            head = file.read(min(offset, 1024))
            file.seek(max(0, offset - 2048))
            return sha(head + file.read(min(offset, 2048) + 64), 16)

    def turns(self, source: str, offset: int = 0) -> Iterator[Turn]:
        found = self.marked_rows(source, offset, self.row_marks)
        return turn_building.build(found, self.read, self.facts, self.key)

    def rewound(self, source: str, offset: int = 0) -> list[range]:
        return []

    def has_mark(self, source: str, offset: int, mark: bytes) -> bool:
        return any(self.marked_rows(source, offset, (mark,)))

    def marked_rows(
        self, source: str, offset: int, marks: tuple[bytes, ...]
    ) -> Iterator[tuple[int, Json]]:
        is_marked = _search_for(marks)
        with self.open(source) as file:
            file.seek(offset)
            for start, line in rows.lines(file):
                if is_marked(line):
                    yield start, rows.parse(line)


def _search_for(marks: tuple[bytes, ...]) -> Callable[[bytes], object]:
    return re.compile(b"|".join(map(re.escape, marks))).search
