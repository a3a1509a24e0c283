"""A way round that the user typed, in place of the one that was found.

It is kept as a verdict on the error, so it is exported and synced, and lasts as its pitfall does.
"""

from __future__ import annotations

from cuecard.base import clock, shell
from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import one_line
from cuecard.config.projects import Project
from cuecard.pitfalls import command_text, pitfall_keeping, verdicts, ways_round
from cuecard.pitfalls.verdicts import Verdict
from cuecard.pitfalls.ways_round import Way


def correct(name: str, project: Project, typed: str) -> str:
    """With no command, go back to what was found. Return the correction that this replaces."""
    command = _checked(typed)
    pitfall = pitfall_keeping.find(name, project)
    best = pitfall.ways[0]
    verdict = Verdict(
        project=project.tag,
        at=clock.iso(),
        error_key=pitfall.keys[0],
        way=Way(command=command, form=ways_round.form_id(command), change=command, is_own=True),
    )
    verdicts.add([verdict])
    pitfall_keeping.catch_up(project)
    return best.way.command if best.way and best.way.is_own else ""


def _checked(typed: str) -> str:
    """Refuse what an agent would not be told as it was typed."""
    if "\n" in typed.strip():
        raise CuecardError("a way round is one line: join its commands with &&")
    command = one_line(typed)
    if shell.commands(command) != shell.commands(typed):
        raise CuecardError("agents are told single spaces only, which would change what is quoted")
    if redact(command) != command:
        raise CuecardError("that seems to hold a secret: name a variable in its place")
    if len(command) > command_text.MOST_CHARS:
        raise CuecardError(f"a way round has at most {command_text.MOST_CHARS} characters")
    return command
