"""What was said of a failure.

A model's verdict was checked by code, and goes with the turns that it cites. The user's own cites
none: see `corrections.py`.
"""

from __future__ import annotations

from collections.abc import Callable

from cuecard.base import files, jsontext, record_files
from cuecard.base.digest import safe_name
from cuecard.base.record import SparseRecord
from cuecard.chats.tombstones import Tombstones
from cuecard.model.erasures import Erasure
from cuecard.pitfalls.ways_round import Way
from cuecard.store import layout, locks

_MOST_KEPT = 1000  # In a project.


class Verdict(SparseRecord):
    project: str = ""
    session: str = ""
    turns: list[str] = []  # The failure's comes first.
    at: str = ""
    command: str = ""  # The one that failed.
    error_key: str = ""
    evidence: list[str] = []  # The forms of the runs that the model was shown.
    way: Way | None = None  # None if there is none, or if the answer was refused.

    @property
    def failure(self) -> tuple[str, str]:
        return "".join(self.turns[:1]), self.command

    @property
    def is_own(self) -> bool:
        return bool(self.way and self.way.is_own)

    @property
    def subject(self) -> tuple[str, str]:
        """A model judges one failure, and the user every failure with that error."""
        return ("", self.error_key) if self.is_own else self.failure


def _path(tag: str) -> str:
    return layout.VERDICTS.path(safe_name(tag) + ".jsonl")


def read(tags: list[str]) -> list[Verdict]:
    return [one for tag in tags for one in record_files.read_lines(Verdict, _path(tag))]


def add(found: list[Verdict]) -> None:
    """Keep those that are new, and whose turns were not forgotten meanwhile."""
    with locks.lane("pitfalls"):
        gone = Tombstones()
        found = [one for one in found if one.project and _is_allowed(one, gone)]
        for tag in {one.project for one in found}:
            held = {one.subject: one for one in read([tag])}
            for one in found:
                if one.project == tag and _is_news(one, held.get(one.subject)):
                    held[one.subject] = one
            kept = sorted(held.values(), key=lambda one: (one.is_own, one.at))[-_MOST_KEPT:]
            record_files.write_lines(_path(tag), kept)


def _is_news(verdict: Verdict, held: Verdict | None) -> bool:
    """A model's first word stands, and the user's last."""
    return not held or (verdict.is_own and verdict.at > held.at)


def _is_allowed(verdict: Verdict, gone: Tombstones) -> bool:
    is_erased = any(gone.cover(verdict.session, turn) for turn in verdict.turns)
    return not is_erased and verdict.at > gone.since("project", verdict.project)


def merge(text: str) -> None:
    """Take in an exported file of them."""
    add([Verdict.from_json(jsontext.object_in(row)) for row in text.split("\n")])


def keep_own_for(tags: list[str], error_keys: set[str]) -> None:
    def stays(verdict: Verdict) -> bool:
        return not verdict.is_own or verdict.error_key in error_keys

    _keep(list(map(_path, tags)), stays)


def erase(erasure: Erasure) -> None:
    def stays(verdict: Verdict) -> bool:
        is_cited = not erasure.turns.isdisjoint(verdict.turns)
        return not (is_cited or erasure.takes_chat(verdict.session, verdict.project))

    _keep(layout.VERDICTS.listing(".jsonl"), stays)


def _keep(paths: list[str], stays: Callable[[Verdict], bool]) -> None:
    with locks.lane("pitfalls"):
        for path in paths:
            held = record_files.read_lines(Verdict, path)
            kept = list(filter(stays, held))
            if not kept:
                files.remove(path)
            elif kept != held:
                record_files.write_lines(path, kept)
