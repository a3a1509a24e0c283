"""A turn as a model reads it: what the user said, what failed and was mended, and the ending."""

from __future__ import annotations

import itertools

from cuecard.base.text import clip, ends, fit, one_line
from cuecard.chats import own_words, tool_runs
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.recall.hints import lasting
from cuecard.search import terms

_USER_CHARS = 300
_OUTCOME_CHARS = 320  # Of a turn that changed something, met an error, or is the last so far.
_ANSWER_CHARS = 150  # Of any other.
_MOST_FAILURES = 2
_RUN_CHARS = 120
_PASTE_CHARS = 100
_READ_CHARS = 20_000
_MACHINE_LINES = 2  # Of each stretch of pasted log or code.


def shown(turn: Turn, *, is_last: bool) -> str:
    has_worked = any(run.has_failed or run.kind == "edit" for run in turn.runs)
    width = _OUTCOME_CHARS if has_worked or is_last else _ANSWER_CHARS
    said = [("USER", users_words(turn.user, _USER_CHARS))]
    said += [("TOOL", step) for step in _steps(turn)]
    said += [("AGENT", _outcome(turn, width))] if turn.replies else []
    # One line each, so that no line of the chat can pass for another speaker's.
    return "".join(f"{who}: {one_line(words)}\n" for who, words in said)


def _outcome(turn: Turn, width: int) -> str:
    """Keep prose, and not the code, tables and lines that only lead into the next step."""
    prose = "\n".join(turn.replies[-1].split("```")[::2])
    lines = [line.strip() for line in prose.replace("**", "").split("\n")]
    told = [line for line in lines if line and line[0] not in "#|" and not line.endswith(":")]
    told = [sentence for line in told for sentence in own_words.sentences(line[:_READ_CHARS])]
    # A closing message starts with its result. One that ran along with the work ends with it.
    if len(turn.replies) == 1 and turn.runs:
        kept = fit(told[::-1], width)[::-1]
    else:
        kept = fit(told, width)
    return " ".join(kept) or ends(prose, width)


def users_words(message: str, width: int) -> str:
    """Shorten what was pasted before what was typed."""
    if len(message) <= width:
        return message
    lines = own_words.without_fences(message, _PASTE_CHARS).split("\n")
    kept = []
    for is_pasted, group in itertools.groupby(lines, own_words.is_machine_line):
        stretch = list(group)
        if is_pasted and len(stretch) > _MACHINE_LINES:
            stretch = [clip(line, _PASTE_CHARS) for line in stretch[:_MACHINE_LINES]] + ["…"]
        kept += stretch
    text = "\n".join(kept)
    if len(text) <= width:
        return text
    # A rule may stand in the middle of a long message.
    middle = text[width // 3 : -width // 3][:_READ_CHARS].split("\n")
    sentences = [sentence for line in middle for sentence in own_words.sentences(line)]
    telling = "\n".join(fit(list(filter(lasting.may_last, sentences)), width // 3))
    return f"{ends(text, width - len(telling))}\n{telling}".strip()


def _steps(turn: Turn) -> list[str]:
    if not turn.runs:  # An older turn has only its trace.
        errors = [step for step in turn.trace if step.startswith("error")]
        return [ends(step, 2 * _RUN_CHARS) for step in errors[:_MOST_FAILURES]]
    failures: dict[str, str] = {}
    for place, run in enumerate(turn.runs):
        if run.kind == "shell" and run.has_failed:
            failures.setdefault(run.error, _failure(run, turn.runs[place + 1 :]))
    return list(failures.values())[:_MOST_FAILURES]


def _short(text: str) -> str:
    return ends(one_line(text), _RUN_CHARS)


def _failure(failed: ToolRun, later: list[ToolRun]) -> str:
    step = f"`{_short(failed.command)}` failed: {_short(failed.error)}"
    for place, run in enumerate(later):
        is_again = run.kind == "shell" and terms.share(failed.command, run.command) >= 0.5
        if is_again and run.outcome == "ok":
            changed = ", ".join(tool_runs.changed_paths(later[:place]))
            cure = f"editing {clip(changed, _RUN_CHARS // 2)}, then " if changed else ""
            return f"{step} | fixed by {cure}`{_short(run.command)}`"
    return step
