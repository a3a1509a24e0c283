"""The subjects of the commits that a turn made. They are the agent's own titles for its work."""

from __future__ import annotations

import re

from cuecard.base import shell
from cuecard.base.text import line_bytes, one_line
from cuecard.model.turns import Turn
from cuecard.pitfalls import ways_round

_MOST_BYTES = 110
_MESSAGE_FLAG = re.compile(r"-[a-z]*m|--message")
_DOCUMENT = re.compile(r"\$\(cat <<[^\n]*\n")


def subjects(turn: Turn) -> list[str]:
    """Return them in order, with any repeats."""
    lines = [run.command for run in turn.runs if run.outcome == "ok" and "commit" in run.command]
    commands = [command for line in lines for command in shell.commands(line)]
    return [subject for command in commands if (subject := _subject(command.words))]


def made(turn: Turn) -> list[str]:
    """Leave out those that may have failed unseen, as behind `| tail`."""
    runs = [run for run in turn.runs if "commit" in run.command and ways_round.proves(run.command)]
    return subjects(turn.replace(runs=runs))


def _subject(words: list[str]) -> str:
    is_git = "git" in map(shell.program_in, words[:2])  # A wrapper may come first.
    if not is_git or "commit" not in words or "--dry-run" in words:
        return ""
    flagged = (text for flag, text in zip(words, words[1:]) if _MESSAGE_FLAG.fullmatch(flag))
    message = _DOCUMENT.sub("", next(flagged, ""))
    subject = one_line(message.strip().partition("\n")[0])
    is_whole = not subject.startswith("$") and "…" not in subject
    return subject if is_whole and line_bytes(subject) <= _MOST_BYTES else ""
