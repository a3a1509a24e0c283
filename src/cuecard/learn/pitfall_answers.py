"""Checking the ways round that a model names.

It can only point: at a run that passed, and at parts of the two commands. So no words of its own,
or of a tool's output, ever reach an agent.
"""

from __future__ import annotations

import re

from cuecard.base.jsontext import Json, dicts, first_str
from cuecard.base.text import one_line, unique
from cuecard.learn import answers, refusals
from cuecard.learn.pitfall_questions import Asked, Later, Question
from cuecard.pitfalls import command_text, error_lines, pitfall_keeping, slips, verdicts, ways_round
from cuecard.pitfalls.verdicts import Verdict
from cuecard.pitfalls.ways_round import Way

_LONGEST_PART = 120
_SHORTEST_PART = 3
_SHORTEST_SIGN = 10
_SHORTEST_SLIP = 6
_GAP = r"…|(?<!\S)\.\.\.(?!\S)"


def keep(asked: Asked, answer: Json) -> None:
    """Store a verdict for each question, answered or not, so that it is not asked again."""
    if not (asked.project and asked.questions):
        return
    found = []
    for number, question in enumerate(asked.questions, 1):
        ways = dicts(answer.get("ways"))
        own = (raw for raw in ways if answers.numbers(raw.get("error")) == [number])
        found.append(_verdict(question, next(own, {})))
    verdicts.add(found)
    pitfall_keeping.catch_up(asked.project)


def _verdict(question: Question, raw: Json) -> Verdict:
    mishap = question.mishap
    cited = _cited(question, raw)
    return Verdict(
        project=question.piece.chat.tag,
        session=question.piece.chat.session,
        turns=unique([mishap.turn, cited.turn if cited else ""]),
        at=mishap.at,
        command=mishap.command,
        error_key=mishap.keys[0],
        evidence=question.evidence,
        way=_way(question, cited.run.command, raw) if cited else None,
    )


def _cited(question: Question, raw: Json) -> Later | None:
    if raw.get("verdict") not in ("way", "unsafe"):
        return None
    places = answers.numbers(raw.get("run"))
    if len(places) == 1 and 0 < places[0] <= len(question.later):
        return question.later[places[0] - 1]
    refusals.add("extract", "a way round cites no run that passed")
    return None


def _way(question: Question, command: str, raw: Json) -> Way | None:
    mishap = question.mishap
    way = Way(command=command, form=ways_round.form_id(command))
    if raw.get("verdict") == "unsafe":
        return way.replace(dodges=True)
    failed = command_text.flat(first_str(raw, "failed").strip("`"))
    worked = command_text.flat(first_str(raw, "worked").strip("`"))
    if not (_is_part(failed, mishap.command) and _is_part(worked, command)) or failed == worked:
        refusals.add("extract", "a way round is not in the commands that it cites")
        return None
    if ways_round.is_unsafe(mishap.command, mishap.error, command):
        refusals.add("extract", "a way round gets past a safeguard")
        return way.replace(dodges=True)
    way = way.replace(sign=_sign(question, raw), slip=_slip(question, raw))
    return way.replace(change=worked, named=[failed, worked])


def _pieces(part: str) -> list[str]:
    return [piece.strip() for piece in re.split(_GAP, part)]


def _is_part(part: str, command: str) -> bool:
    """It may have gaps. Elsewhere no word is cut short, as that would name another file or flag."""
    pieces = _pieces(part)
    if len(part) > _LONGEST_PART or len("".join(pieces)) < _SHORTEST_PART:
        return False
    patterns = list(map(re.escape, pieces))
    if pieces[0]:
        patterns[0] = r"(?<![\w/.-])" + patterns[0]
    if pieces[-1]:
        patterns[-1] += r"(?![\w/.-])"
    whole = command_text.flat(command)
    place = 0
    for pattern in patterns:
        if not (match := re.compile(pattern).search(whole, place)):
            return False
        place = match.end()
    return True


def _sign(question: Question, raw: Json) -> str:
    """Without a good one, the error is still known again by its keys."""
    sign = one_line(first_str(raw, "sign")).strip("… ")
    is_telling = error_lines.is_particular(error_lines.plain(sign).split())
    return sign if is_telling and len(sign) >= _SHORTEST_SIGN and sign in question.output else ""


def _slip(question: Question, raw: Json) -> str:
    """It must be in what failed, and in nothing of that turn, or soon after, that worked."""
    pieces = list(filter(None, _pieces(one_line(first_str(raw, "slip")))))
    slip = slips.GAP.join(pieces)
    if len("".join(pieces)) < _SHORTEST_SLIP or not slips.is_in(slip, question.mishap.command):
        return ""
    runs = [*question.piece.turn.runs, *(one.run for one in question.later)]
    worked = [run.command for run in runs if run.outcome == "ok" and ways_round.proves(run.command)]
    return "" if any(slips.is_in(slip, command) for command in worked) else slip
