"""Putting a transcript's rows together into turns, whatever holds them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from cuecard.base import clock
from cuecard.base.jsontext import Json, as_dict, dicts, first_str
from cuecard.base.text import unique
from cuecard.hosts import answers, speakers, tool_calls
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn

_KEPT_REPLIES = 200  # Only the last few are stored, and a turn may have thousands.
_RESTATED_CALLS = 50  # How far back a call may be written again.


# These three are made for every row, and a tuple is the quickest to make.
class Call(NamedTuple):
    id: str
    tool: str
    arguments: Json


class Row(NamedTuple):
    """What one row of a transcript adds to its turn."""

    prompt: str = ""  # It opens a turn.
    is_interjection: bool = False  # The prompt was typed while the agent worked.
    is_machines: bool = False  # The host marks the prompt as not typed.
    is_prod: bool = False  # The host wrote in the user's role, and the turn goes on.
    sent_as: str = ""  # What earlier releases took for its prompt, where that differs.
    reply: str = ""
    calls: Sequence[Call] = ()
    runs: Sequence[ToolRun] = ()  # Calls that come with their outcome.
    results: Sequence[ToolRun] = ()  # Only the id and the outcome, for earlier calls.
    outputs: Mapping[str, str] = {}  # By call. Only a question's is read.
    model: str = ""  # The one that answers this turn.
    ends_turn: bool = False
    is_subagents: bool = False  # The whole transcript is a subagent's.


class RowFacts(NamedTuple):
    at: str = ""
    row: str = ""
    branch: str = ""
    workspace: str = ""
    session: str = ""


def build(
    rows: Iterable[tuple[int, Json]],
    read: Callable[[Json], Row],
    facts: Callable[[Json], RowFacts],
    key: Callable[[Json], str],
) -> Iterator[Turn]:
    """Yield the turns of rows, each of which comes with its offset."""
    return filter(_is_for_the_agent, _turns(rows, read, facts, key))


def _is_for_the_agent(turn: Turn) -> bool:
    """A slash command that nothing answered, such as `/exit`, was for the host."""
    word = turn.user.partition(" ")[0]
    is_command = word.startswith("/") and word.count("/") == 1
    return bool(turn.replies or turn.runs or not is_command)


def _turns(
    rows: Iterable[tuple[int, Json]],
    read: Callable[[Json], Row],
    facts: Callable[[Json], RowFacts],
    key: Callable[[Json], str],
) -> Iterator[Turn]:
    turn = None
    first_branch = ""  # Some hosts name it once, before the first prompt.
    calls: dict[str, Call] = {}
    for number, (start, raw) in enumerate(rows):
        row = read(raw)
        if row.is_subagents:
            return
        for call in row.calls:
            calls[call.id] = call
        # A pass resumes at the row that began a turn, when its call is no longer in sight.
        answer = (
            _typed_answer(row, calls, is_vouched=not number and start > 0) if row.results else ""
        )
        if turn and not row.prompt and _extend(turn, row) and not turn.key:
            turn.key = key(raw)
        if prompt := (row.prompt and speakers.typed(row.prompt)) or answer:
            begun = _begin(prompt, start, facts(raw), first_branch)
            begun.key = key(raw)
            begun.replies = unique([speakers.plan_in(row.prompt)])
            begun.is_interjection = row.is_interjection or bool(answer)
            begun.model = row.model or (turn.model if turn and answer else "")
            begun.is_machines = row.is_machines
            begun.sent_as = row.sent_as
            if turn and _is_restated(turn, begun):
                continue
            if turn:
                yield turn
            turn = begun
        elif not turn:
            first_branch = facts(raw).branch or first_branch
        elif row.prompt or row.is_prod:
            turn.was_prodded = True
            if prod := speakers.without_injected(row.sent_as or row.prompt):
                turn.prods.setdefault(prod, []).append(_utc(facts(raw).at))
    if turn:
        yield turn


def _typed_answer(row: Row, calls: dict[str, Call], *, is_vouched: bool) -> str:
    """Any program can print what a host prints here, so it counts only from the host's tools."""
    said = []
    for result in row.results:
        call = calls.pop(result.id, None)
        if not (call or is_vouched):
            continue
        is_foreign = call is not None and call.tool.startswith("mcp")
        if result.has_failed and result.exit_code is None and not is_foreign:
            said.append(answers.in_refusal(result.error))
        if not call or answers.is_asking(call.tool):
            offered = answers.choices(call.arguments) if call else []
            given = answers.in_reply(row.outputs.get(result.id, ""))
            if any(not _is_picked(answer, offered) for answer in given):
                said += given
    return speakers.without_injected("\n".join(unique(said))) if said else ""


def _is_picked(answer: str, offered: list[str]) -> bool:
    return answer in offered or set(answer.split(", ")) <= set(offered)


def _begin(prompt: str, offset: int, facts: RowFacts, first_branch: str) -> Turn:
    branch = facts.branch or first_branch
    return Turn(user=prompt, offset=offset, at=_utc(facts.at), row=facts.row, branch=branch)


def _is_restated(turn: Turn, begun: Turn) -> bool:
    """Cursor writes the running prompt again after a compaction, and Gemini any row."""
    if begun.row and begun.row == turn.row:
        return True
    if turn.is_finished or begun.key:
        return False
    return turn.user == begun.user and turn.at == begun.at


def _extend(turn: Turn, row: Row) -> bool:
    """Add a row to its turn, and say whether it had anything to add."""
    if reply := row.reply and speakers.without_injected(row.reply):
        if turn.replies[-1:] != [reply]:
            turn.replies = [*turn.replies[-_KEPT_REPLIES:], reply]
        turn.is_finished = True
    if row.calls or row.runs:
        _add_runs(turn, row)
        turn.is_finished = False
    for result in row.results:
        _settle(turn, result)
    turn.model = turn.model or row.model
    if row.ends_turn:
        turn.is_finished = True
    return bool(reply or row.calls or row.runs or row.results or row.ends_turn)


def _add_runs(turn: Turn, row: Row) -> None:
    runs = [tool_calls.run_of(call.id, call.tool, call.arguments) for call in row.calls]
    runs += row.runs
    again = {run.id for run in runs if run.id}
    latest = turn.runs[-_RESTATED_CALLS:]
    turn.runs[-_RESTATED_CALLS:] = [run for run in latest if run.id not in again] + runs


def _settle(turn: Turn, result: ToolRun) -> None:
    for run in reversed(turn.runs):
        if run.id == result.id:
            if run.outcome == "unknown":
                run.outcome = result.outcome
                run.exit_code = result.exit_code
                run.error = result.error
            return
    if result.has_failed:
        turn.runs.append(result)  # Its call came before a prompt that interrupted it.


def calls_in(content: object) -> list[Call]:
    """Return the `tool_use` blocks of a message."""
    return [
        Call(
            id=first_str(part, "id"),
            tool=first_str(part, "name"),
            arguments=as_dict(part.get("input")),
        )
        for part in dicts(content)
        if part.get("type") == "tool_use"
    ]


def _utc(stamp: str) -> str:
    """Convert an ISO time, whatever its zone and number of decimals."""
    if not stamp:
        return ""
    zone = stamp[19:].lstrip(".0123456789").replace("Z", "")
    decimals = stamp[19:23] if stamp[20:23].isdigit() else ".000"
    try:
        moment = datetime.fromisoformat(stamp[:19] + zone)
        seconds = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        return clock.iso(seconds)[:19] + decimals + "Z"
    except (ValueError, OverflowError, OSError):
        return ""
