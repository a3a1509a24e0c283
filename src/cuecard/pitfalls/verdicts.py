"""What a model said of a failure, as code checked it. Each goes with the turns that it cites."""

from __future__ import annotations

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
            held = {one.failure: one for one in read([tag])}
            for one in found:
                if one.project == tag:
                    held.setdefault(one.failure, one)
            kept = sorted(held.values(), key=lambda one: one.at)[-_MOST_KEPT:]
            record_files.write_lines(_path(tag), kept)


def _is_allowed(verdict: Verdict, gone: Tombstones) -> bool:
    is_erased = any(gone.cover(verdict.session, turn) for turn in verdict.turns)
    return not is_erased and verdict.at > gone.since("project", verdict.project)


def merge(text: str) -> None:
    """Take in an exported file of them."""
    add([Verdict.from_json(jsontext.object_in(row)) for row in text.split("\n")])


def erase(erasure: Erasure) -> None:
    with locks.lane("pitfalls"):
        for path in layout.VERDICTS.listing(".jsonl"):
            held = record_files.read_lines(Verdict, path)
            kept = [
                one
                for one in held
                if erasure.turns.isdisjoint(one.turns)
                and not erasure.takes_chat(one.session, one.project)
            ]
            if not kept:
                files.remove(path)
            elif kept != held:
                record_files.write_lines(path, kept)
