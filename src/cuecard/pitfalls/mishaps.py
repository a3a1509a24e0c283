"""What one chat shows about how commands are called: each failure, and each form that worked."""

from __future__ import annotations

from cuecard.base import files
from cuecard.base.digest import sha
from cuecard.base.record import Record, SparseRecord
from cuecard.base.text import unique
from cuecard.chats.chat_files import Chat
from cuecard.model.runs import GUARD_SIGNATURE, ToolRun
from cuecard.pitfalls import error_lines, ways_round
from cuecard.pitfalls.ways_round import Way

_KINDS = ("shell", "edit")
_MOST_KEYS = 3
_FEWEST_KEY_WORDS = 2


class Mishap(SparseRecord):
    keys: list[str] = []  # How its error is known again. The first names its pitfall.
    error: str = ""
    command: str = ""
    is_miscalled: bool = False
    way: Way | None = None
    turn: str = ""
    at: str = ""
    is_next_ok: bool = False  # The agent's next command worked.


class Mishaps(Record):
    stamp: str = ""  # Of the chat's file.
    session: str = ""
    at: str = ""
    failed: list[Mishap] = []
    worked: list[str] = []  # The forms whose last run worked.


def form_id(command: str) -> str:
    return sha(ways_round.form(command), 8)


def of_chat(chat: Chat) -> Mishaps:
    found = Mishaps(stamp=files.stamp(chat.path), session=chat.session)
    placed = [(turn, run) for turn in chat.turns() for run in turn.runs if run.kind in _KINDS]
    runs = [run for _, run in placed]
    is_working = {}
    for place, (turn, run) in enumerate(placed):
        found.at = turn.at
        if run.kind != "shell" or GUARD_SIGNATURE in run.error:
            continue
        if run.has_failed:
            is_working[form_id(run.command)] = False
            if mishap := of_failure(run, runs[place + 1 : place + 20]):
                found.failed.append(mishap.replace(turn=turn.id, at=turn.at))
        elif run.outcome == "ok" and ways_round.proves(run.command):
            is_working[form_id(run.command)] = True
    found.worked = [form for form, works in is_working.items() if works]
    return found


def of_failure(run: ToolRun, later: list[ToolRun]) -> Mishap | None:
    lines = error_lines.lines(run.error)
    lines = [line for line in lines if len(error_lines.key(line).split()) >= _FEWEST_KEY_WORDS]
    if not lines:
        return None
    of_path = next((line for line in lines if error_lines.missing_paths(line, run.command)), "")
    error = of_path or lines[0]
    # A bare "task failed" is the last line of any failure.
    telling = [line for line in lines if error_lines.is_miscalled(line) or "usage:" in line.lower()]
    keys = unique(map(error_lines.key, [error, *telling]))[:_MOST_KEYS]
    way = ways_round.find(run, error, later)
    if way and way.has_moved:
        keys = [error_lines.WRONG_FOLDER]
    following = next((one for one in later if one.kind == "shell"), None)
    return Mishap(
        keys=keys,
        error=error,
        command=run.command,
        is_miscalled=error_lines.is_miscalled(error),
        way=way,
        is_next_ok=bool(following and following.outcome == "ok"),
    )
