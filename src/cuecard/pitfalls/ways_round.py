"""Pairing a failed command with the changed one that worked, where the call itself was at fault."""

from __future__ import annotations

import functools
import itertools

from cuecard.base import shell
from cuecard.base.digest import sha
from cuecard.base.record import SparseRecord
from cuecard.base.shell import SimpleCommand
from cuecard.base.text import unique
from cuecard.model.runs import ToolRun
from cuecard.pitfalls import error_lines, spelling

_FOLLOWERS = 8
# The share of a failed command's words that its way round keeps,
_ALIKE = 0.4  # where the error names what was wrong,
_NEARLY_SAME = 0.6  # and where it does not.
# They only shape output, or hide a failure.
_FILTERS = {"head", "tail", "true", ":", "echo", "tee", "wc", "sort", "less", "sleep"}
_LOOKING = {"which", "type", "whereis", "ls", "pwd", "man"}
_DETACHING = {"start-process", "start-job", "start", "setsid", "disown"}
_ASKING = {"--help", "-h", "--version"}
_DODGING_WORDS = {"sudo", "doas", "su", "chmod", "chown", "-rf", "-fr", "--hard", "--admin"}
_DODGING_FLAGS = {"-f", "-D", "-k"}  # Unless they come with a value, as in `make -f FILE`.
_DODGING_PARTS = (
    "force", "no-verify", "no-gpg", "no-check", "insecure", "unsafe", "dangerous", "bypass", "skip",
    "ignore", "break-", "allow", "hookspath", "verify=", "unauthorized", "husky=",
)  # fmt: skip

Line = list[SimpleCommand]


class Way(SparseRecord):
    command: str = ""
    form: str = ""
    change: str = ""  # What it does differently. The change that was made most often is told.
    dodges: bool = False  # It gets past a safeguard.
    is_spelling: bool = False  # Only such a one is told to an agent whole.
    swap: list[str] = []  # Or else this much of it: a program's path, or a folder.
    named: list[str] = []  # Or the parts of what failed and what worked that a model chose.
    sign: str = ""  # The words of the error by which, says that model, it is known again.
    slip: str = ""  # Or the part of the failed command by which it is: see `slips.py`.
    has_moved: bool = False  # The shell had only been left in another folder.
    is_own: bool = False  # The user typed it: see `corrections.py`.

    @property
    def may_be_told(self) -> bool:
        return self.is_own or self.is_spelling or bool(self.swap or self.named)


@functools.lru_cache(maxsize=256)  # Each line is asked about several times.
def _parsed(line: str) -> Line:
    return shell.commands(line)


def _core(line: str) -> Line:
    return [command for command in _parsed(line) if command.program not in _FILTERS]


def programs(line: str) -> list[str]:
    return unique(command.program for command in _doing(_core(line)))


def proves(line: str) -> bool:
    """Say whether a line's success is that of what it does, and not of a filter after it."""
    found = _parsed(line)
    return bool(found) and found[-1].program not in _FILTERS and not _is_only_started(line)


def _is_only_started(line: str) -> bool:
    is_detached = any(command.program.lower() in _DETACHING for command in _parsed(line))
    return is_detached or shell.has_background(line)


def form_id(line: str) -> str:
    """Name what a line does. Adding `| tail` or `|| true` does not change that."""
    return sha(" ; ".join(" ".join([*one.variables, *one.words]) for one in _core(line)), 8)


def _words(line: Line) -> set[str]:
    return {word for command in line for word in [*command.variables, *command.words]}


def _doing(line: Line) -> Line:
    return [command for command in line if command.program != "cd"]


def find(failed: ToolRun, error: str, later: list[ToolRun]) -> Way | None:
    before = _core(failed.command)
    for run in later[:_FOLLOWERS]:
        if run.kind == "edit":
            return None  # The fault may have been in the code.
        after = _core(run.command)
        if run.outcome != "ok" or not _is_an_attempt(after) or _is_only_started(run.command):
            continue
        # The shell could not read the line, and could once it was quoted or joined otherwise.
        is_reworded = (
            error_lines.is_unread(error) and run.command != failed.command and proves(run.command)
        )
        # A retry, perhaps with a filter behind which any failure passes for success.
        if after[: len(before)] == before and not is_reworded:
            return None
        old = _words(before)
        new = _words(after)
        way = Way(
            command=run.command,
            form=form_id(run.command),
            change=" ".join(sorted(old - new)[:3] + sorted(new - old)[:3]),
            dodges=error_lines.is_denial(error) or _dodges(new - old, after),
            has_moved=_has_moved(failed, error, after),
        )
        # Behind a filter, only the loss of what the error named shows that it worked.
        is_shown = proves(run.command) or bool(_named_in(error, before))
        if way.has_moved or (is_shown and _mends(before, after, error, dodges=way.dodges)):
            way.is_spelling = not way.dodges and spelling.is_respelled(
                failed.command, error, run.command
            )
            if not (way.is_spelling or way.dodges):
                found = spelling.found_folder if way.has_moved else spelling.found_program
                way.swap = found(failed.command, error, run.command)
            return way
    return None


def may_mend(failed: str, error: str, run: ToolRun) -> bool:
    """Say whether a run really worked, and was more than a retry. A model judges the rest."""
    if run.outcome != "ok" or _is_only_started(run.command):
        return False
    before = _core(failed)
    after = _core(run.command)
    if not _is_an_attempt(after) or run.command == failed:
        return False
    is_miscalled = error_lines.is_miscalled(error)
    if _is_narrower(before, after) and len(after) == len(before) and not is_miscalled:
        # Other arguments may only have skipped the code that is at fault.
        return proves(run.command) and [one.variables for one in before] != [
            one.variables for one in after
        ]
    if form_id(failed) == form_id(run.command) and run.command.startswith(failed):
        return False
    # Behind a filter, only the loss of what the error named shows that it worked.
    return proves(run.command) or not proves(failed) or bool(_named_in(error, before))


def is_unsafe(failed: str, error: str, worked: str) -> bool:
    """Catch the plainest dodges, whatever a model says of them."""
    before = _core(failed)
    after = _core(worked)
    is_forced = any(spelling.is_forceful(one) for one in after if one not in before)
    return (
        is_forced or error_lines.is_denial(error) or _dodges(_words(after) - _words(before), after)
    )


def _is_an_attempt(line: Line) -> bool:
    doing = _doing(line)
    return bool(doing) and doing[0].program not in _LOOKING and _ASKING.isdisjoint(doing[0].words)


def _has_moved(failed: ToolRun, error: str, after: Line) -> bool:
    """A relative path was not there, and was once the shell had gone to the right folder."""
    missing = error_lines.missing_paths(error, failed.command)
    goes = after[0].program == "cd" and after[0] not in _core(failed.command)
    given = _words(after)
    return goes and any(
        word == path or word.endswith("/" + path) for path in missing for word in given
    )


def _mends(before: Line, after: Line, error: str, *, dodges: bool) -> bool:
    is_same = [one.words for one in _doing(before)] == [one.words for one in _doing(after)]
    if not (dodges or error_lines.is_miscalled(error)):
        # The code may be at fault, and other arguments may only have skipped it.
        return is_same and bool(_words(after) - _words(before)) and after[0].program != "cd"
    # The same, after some setting up.
    if is_same or all(command in after for command in before):
        return True
    if _is_other_file(before, after, error):
        return False
    culprits = _named_in(error, _doing(before))
    # With more arguments, and an error that is about none of them, it is only a narrower run.
    if _is_narrower(before, after) and not dodges and not error_lines.asks_for_more(error):
        return False
    least = _ALIKE if culprits or dodges else _NEARLY_SAME
    new = [command for command in _doing(after) if command not in before]
    # One stage of a pipeline was swapped for another.
    swapped = [old for old, now in zip(before, after) if old != now]
    if len(before) == len(after) > 1 and swapped == culprits[-1:]:
        return True
    pairs = itertools.product(culprits or _doing(before), new)
    return any(_likeness(old, changed, error) >= least for old, changed in pairs)


def _is_narrower(before: Line, after: Line) -> bool:
    return all(any(one.words == other.words[: len(one.words)] for other in after) for one in before)


def _named_in(error: str, line: Line) -> Line:
    named = error_lines.words(error)

    def is_named(command: SimpleCommand) -> bool:
        flags = [word.partition("=")[0] for word in command.words[1:]]
        return any(word in flags or word.startswith(command.program) for word in named)

    return list(filter(is_named, line))


def _likeness(old: SimpleCommand, new: SimpleCommand, error: str) -> float:
    own, other = ([word.rpartition("/")[2] or word for word in one.words] for one in (old, new))
    # The same program by another path, or through another.
    if old.words[0] != new.words[0] and own[0] in other[:2]:
        return 1.0
    if own[0] == other[0]:
        # Another subcommand is another job, unless the error was about that word.
        subcommands = set(itertools.takewhile(str.isalpha, old.words[1:3]))
        if not subcommands - set(error_lines.words(error)) <= set(new.words):
            return 0.0
    return len(set(own) & set(other)) / len(set(own))


def _is_other_file(before: Line, after: Line, error: str) -> bool:
    """A corrected file name teaches nothing. A program's own path does."""
    if {one.words[0] for one in after} != {one.words[0] for one in before}:
        return error_lines.is_missing_path(error) and _names_an_argument(error, before)
    changed = _words(before) ^ _words(after)
    return error_lines.is_missing_path(error) or all(map(_is_file, changed))


def _names_an_argument(error: str, line: Line) -> bool:
    named = set(error_lines.words(error)[1:])
    return any(word in named for command in line for word in command.words[1:])


def _is_file(word: str) -> bool:
    return "." in word.rpartition("/")[2][1:] and "=" not in word and " " not in word


def _dodges(added: set[str], line: Line) -> bool:
    switches = [word.lower() for word in added if word.startswith("-") or "=" in word]
    has_part = any(
        part in switch for switch in switches if " " not in switch for part in _DODGING_PARTS
    )
    is_piped_to_shell = any(one.words in (["sh"], ["bash"]) for one in line)
    for command in line:
        for word, following in zip(command.words, [*command.words[1:], ""]):
            has_part |= word in added & _DODGING_FLAGS and following not in added
    return has_part or is_piped_to_shell or not added.isdisjoint(_DODGING_WORDS)
