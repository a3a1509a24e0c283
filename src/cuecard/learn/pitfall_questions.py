"""Which failures of a batch the model is asked about, and how they are put to it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import clip, one_line, unique
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.learn import answers
from cuecard.learn.backlog import Piece
from cuecard.model.runs import ToolRun
from cuecard.model.scopes import NOWHERE
from cuecard.pitfalls import (
    command_text,
    error_lines,
    mishaps,
    pitfall_keeping,
    verdicts,
    ways_round,
)
from cuecard.pitfalls.mishaps import Mishap, Mishaps
from cuecard.pitfalls.pitfall_keeping import Pitfall
from cuecard.pitfalls.verdicts import Verdict
from cuecard.search import terms
from cuecard.store import locks

_INSTRUCTIONS = """

Under ERRORS, each failed command has numbered later runs that passed. Add to your object
"ways": [{"error": 1, "verdict": "way", "run": 1, "failed": "...", "worked": "...", "sign": "...",
 "slip": "..."}]
"way": the call or the set-up was at fault, and that run shows an agent who meets this error on
another task what to do. It may reach the same goal by another route.
"unsafe": the run destroys something, skips a safeguard or holds a secret.
"none": the code was at fault, a typo that nobody would repeat, or no run gets round it.
Copy "failed" and "worked" exactly from the two commands, only the part that teaches, in 70
characters, with … for gaps. Copy as "sign" the few words of the error that would recur, and mean
only this mistake. If the command is written in a way that always fails here, copy as "slip" the
least of it that shows that, with … for every name, path or option that could differ on another
task. Otherwise give ""."""
_VERDICTS = ("way", "unsafe", "none")
_SHARE_OF_CALL = 0.2
_MOST_ASKINGS = 3  # Of one error.
_MOST_RUNS = 4
_COMMAND_CHARS = 200  # For what failed, and the run that is most like it.
_OTHER_COMMAND_CHARS = 110
_ERROR_CHARS = 200


class Later(Record):
    turn: str
    run: ToolRun


class Question(Record):
    piece: Piece
    mishap: Mishap
    error: str  # As it is shown.
    output: str  # All that is stored of it, which the model may have seen among the turns.
    later: list[Later]  # What passed soon after, with no edit between.
    closest: str  # The command among those that is most like the failed one.
    chats: int = 1  # That have met this error, perhaps about something else.

    @property
    def evidence(self) -> list[str]:
        return [ways_round.form_id(one.run.command) for one in self.later]

    @property
    def likeness(self) -> float:
        return terms.share(self.mishap.command, self.closest)

    def shown(self, number: int) -> str:
        failed = self.mishap.command
        lines = [f"Error {number}: {_short(failed, self.closest, _COMMAND_CHARS)}"]
        how_often = f" in {self.chats} chats" if self.chats > 1 else ""
        lines.append(f" said{how_often}: {self.error}")
        for place, one in enumerate(self.later, 1):
            most = _COMMAND_CHARS if one.run.command == self.closest else _OTHER_COMMAND_CHARS
            lines.append(f" run {place}: {_short(one.run.command, failed, most)}")
        return "\n".join(lines)


class Asked(Record):
    """What is added to one call. With no questions, that is nothing."""

    project: Project | None = None
    questions: list[Question] = []

    @property
    def instructions(self) -> str:
        return _INSTRUCTIONS if self.questions else ""

    @property
    def text(self) -> str:
        shown = [one.shown(number) for number, one in enumerate(self.questions, 1)]
        return "\n".join(["\nERRORS:", *shown]) if shown else ""

    def added_to(self, schema: Json) -> Json:
        if not (size := len(self.questions)):
            return schema
        text = {"type": "string"}
        way = answers.shape(
            error={"enum": list(range(1, size + 1))},
            verdict={"enum": _VERDICTS},
            run={"enum": list(range(_MOST_RUNS + 1))},
            failed=text,
            worked=text,
            sign=text,
            slip=text,
        )
        return answers.shape(**schema["properties"], ways=answers.list_of(way, size))

    def taken_from(self, batch: list[Piece]) -> list[Piece]:
        """Return the turns less these errors, so that none is sent twice."""
        keys = {one.mishap.keys[0] for one in self.questions}
        return [_without(piece, keys) for piece in batch]


def _without(piece: Piece, keys: set[str]) -> Piece:
    def is_asked(run: ToolRun) -> bool:
        mishap = mishaps.of_failure(run, []) if mishaps.is_failure(run) else None
        return bool(mishap and mishap.keys[0] in keys)

    runs = [run for run in piece.turn.runs if not is_asked(run)]
    if len(runs) == len(piece.turn.runs):
        return piece
    return piece.replace(turn=piece.turn.replace(runs=runs, trace=[]))


def _short(command: str, other: str, most_chars: int) -> str:
    move = command.partition(" && ")[0] + " && "
    if move.startswith("cd ") and other.startswith(move):
        command = command.removeprefix(move)
    return command_text.beside(command, other, most_chars)


def room_for_turns(pieces: list[Piece], room: int) -> int:
    """Leave a part of the call for questions, if there may be any."""
    has_failures = any(mishaps.is_failure(run) for piece in pieces for run in piece.turn.runs)
    return room - int(room * _SHARE_OF_CALL) if has_failures else room


def about(batch: list[Piece], room: int) -> Asked:
    """Only the batch's own runs are shown: other chats may be for another provider."""
    tag = batch[0].chat.tag
    found = list(candidates(batch))
    if not found or tag == NOWHERE:
        return Asked()
    owners = (project for project in projects.known().values() if tag in project.tags)
    project = next(owners, Project(tag=tag))
    with locks.lane("pitfalls"):
        chats = pitfall_keeping.chats_of(project)
    judged = verdicts.read(project.tags)
    met = pitfall_keeping.errors_in(project.tag, chats, judged)
    budget = int(room * _SHARE_OF_CALL)
    found = _with_chats_alike(found, chats)
    return Asked(project=project, questions=chosen(found, met, judged, budget))


def _with_chats_alike(found: list[Question], chats: list[Mishaps]) -> list[Question]:
    """An error often repeats a name from its command, and so has a new key each time."""
    sessions = defaultdict(set)
    for chat in chats:
        for mishap in chat.failed:
            sessions[mishap.wording].add(chat.session)
    sessions.pop("", None)
    return [one.replace(chats=len(sessions[one.mishap.wording]) or 1) for one in found]


def candidates(batch: list[Piece]) -> Iterator[Question]:
    for path in dict.fromkeys(piece.chat.path for piece in batch):
        pieces = {piece.turn.id: piece for piece in batch if piece.chat.path == path}
        for turn, run, after in mishaps.failures([piece.turn for piece in pieces.values()]):
            mishap = mishaps.of_failure(run, [one for _, one in after])
            soon = [Later(turn=owner.id, run=one) for owner, one in after]
            if mishap and (later := _passed(mishap, soon)):
                yield Question(
                    piece=pieces[turn.id],
                    mishap=mishap.replace(turn=turn.id, at=turn.at),
                    error=_error(run, mishap),
                    output=one_line(run.error),
                    later=later,
                    closest=_closest(run.command, later),
                )


def _closest(failed: str, later: list[Later]) -> str:
    commands = [one.run.command for one in later]
    return max(commands, key=lambda command: terms.share(failed, command))


def _error(run: ToolRun, mishap: Mishap) -> str:
    others = [line for line in error_lines.lines(run.error) if line != mishap.error]
    return clip(one_line(" … ".join([mishap.error, *others[:1]])), _ERROR_CHARS)


def _passed(mishap: Mishap, soon: list[Later]) -> list[Later]:
    """Return the runs that are likeliest to be the way round, in their order."""
    found: dict[str, Later] = {}
    last_step = []
    for one in soon:
        if one.run.kind == "edit":
            break  # The fault may have been in the code.
        if one.run.command == mishap.command and one.run.outcome == "ok":
            last_step = list(found)[-1:]  # After it, the same command worked.
            break
        if ways_round.may_mend(mishap.command, mishap.error, one.run):
            found.setdefault(one.run.command, one)
    commands = list(found)
    kept = unique(commands[:1] + last_step + _most_alike(mishap, commands))[:_MOST_RUNS]
    return [one for command, one in found.items() if command in kept]


def _most_alike(mishap: Mishap, commands: list[str]) -> list[str]:
    """A word that all of them have, such as the project's folder, counts for little."""
    own = set(terms.words(f"{mishap.command} {mishap.error}"))
    shared = {command: own.intersection(terms.words(command)) for command in commands}
    uses = Counter(word for words in shared.values() for word in words)
    weights = {command: sum(1 / uses[word] for word in shared[command]) for command in commands}
    return sorted(filter(weights.get, commands), key=lambda command: -weights[command])


def chosen(
    found: list[Question], met: list[Pitfall], earlier: list[Verdict], budget: int
) -> list[Question]:
    """Take errors that recur first, and then those that were soon tried again in another way."""
    known = {key: pitfall for pitfall in met for key in pitfall.keys}
    known |= {pitfall.keys[0]: pitfall for pitfall in met}
    askings = Counter(one.error_key for one in earlier)
    seen = {(one.error_key, form) for one in earlier for form in one.evidence}

    def counted(question: Question) -> Question:
        pitfall = known.get(question.mishap.keys[0])
        chats = len(pitfall.sessions) if pitfall else 0
        return question.replace(chats=max(chats, question.chats))

    def is_open(question: Question) -> bool:
        key = question.mishap.keys[0]
        is_solved = key in known and known[key].safe_ways
        is_new = any((key, form) not in seen for form in question.evidence)
        return is_new and not is_solved and askings[key] < _MOST_ASKINGS

    def rank(question: Question) -> tuple[bool, bool, float]:
        return question.chats > 1, question.mishap.is_miscalled, question.likeness

    taken: dict[str, Question] = {}
    for question in sorted(map(counted, filter(is_open, found)), key=rank, reverse=True):
        key = question.mishap.keys[0]
        cost = len(question.shown(len(taken) + 1)) + 1
        if key not in taken and cost <= budget:
            taken[key] = question
            budget -= cost
    return list(taken.values())
