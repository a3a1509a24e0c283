"""What one chat shows about how commands are called: each failure, and each form that worked."""

from __future__ import annotations

from collections.abc import Iterator

from cuecard.base import files
from cuecard.base.record import Record, SparseRecord
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.model.runs import GUARD_SIGNATURE, ToolRun
from cuecard.model.turns import Turn
from cuecard.pitfalls import error_lines, ways_round
from cuecard.pitfalls.ways_round import Way

_KINDS = ("shell", "edit")
_MOST_KEYS = 3
_FEWEST_KEY_WORDS = 2
# A way round is looked for in so many runs after a failure, and so many turns with its own.
_NEAR_RUNS = 20
_NEAR_TURNS = 3
# Only a chat's latest are kept.
_MOST_FAILED = 60
_MOST_WORKED = 100


class Mishap(SparseRecord):
    keys: list[str] = []  # How its error is known again. The first names its pitfall.
    error: str = ""
    command: str = ""
    form: str = ""
    programs: list[str] = []
    is_miscalled: bool = False
    way: Way | None = None
    turn: str = ""
    at: str = ""
    is_next_ok: bool = False  # The agent's next command worked.

    @property
    def wording(self) -> str:
        """Return its programs, and its error less the command's own words, if that says much."""
        own = set(error_lines.words(self.command.lower()))
        said = error_lines.plain(self.error).split()
        said = [word for word in said if word not in own and "/" not in word]
        return " ".join(self.programs + said) if error_lines.is_particular(said) else ""


class Mishaps(Record):
    stamp: str = ""  # Of the chat's file.
    settled: int = 0  # Where its last few turns start. What is before that is not read again.
    session: str = ""
    at: str = ""
    failed: list[Mishap] = []
    worked: list[str] = []  # The forms whose last run worked.


def is_failure(run: ToolRun) -> bool:
    return run.kind == "shell" and run.has_failed and GUARD_SIGNATURE not in run.error


def failures(turns: list[Turn]) -> Iterator[tuple[Turn, ToolRun, list[tuple[Turn, ToolRun]]]]:
    """Yield each failed command, with the commands and edits that came soon after it."""
    for number, turn in enumerate(turns):
        if not any(map(is_failure, turn.runs)):
            continue
        near = turns[number : number + _NEAR_TURNS]
        placed = [(one, run) for one in near for run in one.runs if run.kind in _KINDS]
        for place, (owner, run) in enumerate(placed, 1):
            if owner is turn and is_failure(run):
                yield turn, run, placed[place : place + _NEAR_RUNS]


def of_chat(chat: Chat, known: Mishaps) -> Mishaps:
    """Add what a chat has gained to what was known of it."""
    stamp = files.stamp(chat.path)
    if not files.has_only_grown(known.stamp, stamp):
        known = Mishaps()
    lines = []
    starts: dict[str, int] = {}
    start = known.settled
    for end, line in chat.lines(start, with_trace=False):
        lines.append(line)
        starts.setdefault(line.id, start)
        start = end
    if known.stamp and any(line.fate for line in lines):
        return of_chat(chat, Mishaps())  # A rewind can undo what was known.
    turns = [turn for turn in chat_files.merge(lines) if not turn.is_rewound]
    failed = {(one.turn, one.command, one.error): one for one in known.failed}
    for turn, run, later in failures(turns):
        if mishap := of_failure(run, [one for _, one in later]):
            name = (turn.id, run.command, mishap.error)
            way = mishap.way or failed.get(name, mishap).way
            failed[name] = mishap.replace(turn=turn.id, at=turn.at, way=way)
    return Mishaps(
        stamp=stamp,
        settled=min(list(starts.values())[-_NEAR_TURNS:], default=known.settled),
        session=chat.session,
        at=max([known.at, *(turn.at for turn in turns if turn.runs)]),
        failed=list(failed.values())[-_MOST_FAILED:],
        worked=_worked(known.worked, turns),
    )


def _worked(earlier: list[str], turns: list[Turn]) -> list[str]:
    """Go back from the end, so that no more commands are parsed than can be kept."""
    runs = [run for turn in turns for run in turn.runs if run.kind == "shell"]
    met: set[str] = set()
    latest_first = []
    for run in reversed(runs):
        has_worked = run.outcome == "ok" and ways_round.proves(run.command)
        if not (has_worked or is_failure(run)):
            continue
        form = ways_round.form_id(run.command)
        if has_worked and form not in met:
            latest_first.append(form)
        met.add(form)
        if len(latest_first) == _MOST_WORKED:
            break
    forms = [form for form in earlier if form not in met] + latest_first[::-1]
    return forms[-_MOST_WORKED:]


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
        form=ways_round.form_id(run.command),
        programs=ways_round.programs(run.command),
        is_miscalled=error_lines.is_miscalled(error),
        way=way,
        is_next_ok=bool(following and following.outcome == "ok"),
    )
