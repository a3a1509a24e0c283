"""A turn as a model reads it: what the user said, what failed and was mended, and the ending."""

from __future__ import annotations

import itertools

from cuecard.base.text import clip, ends, fit, one_line
from cuecard.chats import own_words, tool_runs
from cuecard.model.runs import ToolRun
from cuecard.model.turns import Turn
from cuecard.recall.hints import lasting
from cuecard.search import terms

# Together these are under the least that `callChars` may be, so no turn is ever split.
_USER_CHARS = 1800
_REPLY_CHARS = 800
_MOST_FAILURES = 2
_RUN_CHARS = 160
_PASTE_CHARS = 300
_MACHINE_LINES = 3  # Of each stretch of pasted log or code.


def shown(turn: Turn) -> str:
    said = [("USER", _users_words(turn.user))]
    said += [("TOOL", step) for step in _steps(turn)]
    said += [("AGENT", ends(reply, _REPLY_CHARS)) for reply in turn.replies[-1:]]
    # Indenting keeps a line of the chat from passing for another speaker's.
    return "".join(
        f"{who}: " + words.replace("\n\n", "\n").replace("\n", "\n ") + "\n" for who, words in said
    )


def _users_words(message: str) -> str:
    if len(message) <= _USER_CHARS:
        return message
    lines = own_words.without_fences(message, _PASTE_CHARS).split("\n")
    kept = []
    for is_pasted, group in itertools.groupby(lines, own_words.is_machine_line):
        stretch = list(group)
        if is_pasted and len(stretch) > _MACHINE_LINES:
            stretch = [clip(line, _RUN_CHARS) for line in stretch[:_MACHINE_LINES]] + ["…"]
        kept += stretch
    text = "\n".join(kept)
    if len(text) <= _USER_CHARS:
        return text
    # A rule may stand in the middle of a long message.
    sentences = [sentence for line in kept for sentence in own_words.sentences(line[:5000])]
    telling = "\n".join(fit(list(filter(lasting.may_last, sentences)), _USER_CHARS // 3))
    return f"{ends(text, _USER_CHARS - len(telling))}\n{telling}".strip()


def _steps(turn: Turn) -> list[str]:
    if not turn.runs:  # An older turn has only its trace.
        errors = [step for step in turn.trace if step.startswith("error")]
        return [ends(step, 2 * _RUN_CHARS) for step in errors[:_MOST_FAILURES]]
    failures: dict[str, str] = {}
    for place, run in enumerate(turn.runs):
        if run.kind == "shell" and run.has_failed:
            failures.setdefault(run.error, _failure(run, turn.runs[place + 1 :]))
    steps = list(failures.values())[:_MOST_FAILURES]
    if changed := tool_runs.changed_paths(turn.runs):
        steps.append(clip("edited " + ", ".join(changed), _RUN_CHARS))
    return steps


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
