"""Whether a way round is the failed call spelled otherwise, which is all that code can vouch for.

The two lines must match command for command and word for word, but for a few kinds of swap.
Anything else is held back, however harmless it may be.
"""

from __future__ import annotations

import re

from cuecard.base import shell
from cuecard.base.shell import SimpleCommand
from cuecard.pitfalls import error_lines

_MOVING = {"cd", "Set-Location"}
_SHAPING = {"head", "tail", "wc", "less", "echo", "true"}
# They find a program for the project, and give it no more rights.
_LAUNCHERS = (
    "uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "python -m", "python3 -m",
    "py -m", "npx", "bunx", "pnpm exec", "npm exec", "bundle exec", "mise exec --",
    "command", "bash", "sh", "python", "python3", "node",
)  # fmt: skip
_READERS = {
    "cat", "od", "hexdump", "bat", "grep", "egrep", "rg", "ag", "cut", "ls", "tree", "stat", "du",
    "ps", "md5", "md5sum", "shasum", "sha256sum", "jq", "head", "tail", "wc", "which", "where",
    "get-content", "get-childitem", "get-command", "select-string", "select-object", "findstr",
}  # fmt: skip
_KINDRED = ({"npm", "pnpm", "yarn", "bun"}, {"py", "python"}, {"fd", "fdfind"}, {"bash", "sh"})
# Jobs that look at the project or build it. In any other, a flag may change what is done to it.
_HARMLESS_JOBS = {
    "diff", "show", "log", "status", "list", "view", "search", "get", "describe", "test", "tests",
    "check", "checks", "lint", "build", "typecheck", "vet", "pytest", "jest", "vitest", "mypy",
    "tsc", "eslint",
}  # fmt: skip
# A last check on a swap that has the right shape. Each is the start of a word.
_FORCING = (
    "forc", "hard", "admin", "insecure", "unsafe", "danger", "bypass", "skip", "ignore", "allow",
    "break", "accept", "approve", "yes", "assume", "overwrit", "delet", "remove", "purge", "prune",
    "drop", "wipe", "reset", "destroy", "clean", "discard", "disable", "privileged", "trust",
)  # fmt: skip
_WRITING = ("fix", "write", "updat", "apply", "push", "publish", "deploy", "prod", "exec", "output")
_CAUTIOUS = (
    "dry", "check", "verif", "hook", "gpg", "sign", "confirm", "interact", "prompt", "safe",
    "sandbox", "strict", "frozen", "lock", "keep", "preserve", "backup", "what", "preview", "ssl",
    "tls", "auth", "valid", "simulat",
)  # fmt: skip
_ERASERS = {"rm", "rmdir", "del", "rd", "remove-item", "shred", "dd", "truncate", "sudo", "doas"}
_SHORTEST_STEM = 3


def is_respelled(failed: str, error: str, worked: str) -> bool:
    if error_lines.is_denial(error) or not error_lines.is_miscalled(error):
        return False
    if _moves(failed) and not _moves(worked):
        return False  # It would act on whichever folder the shell is in.
    before = _steps(failed)
    after = _steps(worked)
    if len(before) != len(after) or any(map(is_forceful, after)):
        return False
    if not set(shell.written_files(worked)) <= {*shell.written_files(failed), "/dev/null", "$null"}:
        return False
    return all(_is_same_step(old, new, error) for old, new in zip(before, after))


def found_program(failed: str, error: str, worked: str) -> list[str]:
    """Return a program that was not found, and the path or launcher by which it then ran."""
    missing = set(map(_name, error_lines.words(error))) if "not found" in error else set()
    for old in shell.commands(failed):
        if _name(old.program) not in missing or old.program.lower() in _ERASERS:
            continue
        for new in shell.commands(worked):
            path = new.words[0]
            if new.program == old.program and path.startswith("/") and path != old.words[0]:
                return [old.words[0], path]
            launched = _unlaunched(new.words)
            if launched != new.words and launched[0] == old.words[0]:
                launcher = new.words[: -len(launched)]
                return [old.words[0], " ".join([*launcher, launched[0]])]
    return []


def found_folder(failed: str, error: str, worked: str) -> list[str]:
    """Return a path that was not found, and the change of folder that came before its next use."""
    move = shell.commands(worked)[0]
    if move.program not in _MOVING or len(move.words) != 2:
        return []
    path = error_lines.missing_paths(error, failed)[0]
    return [f"… {path}", f"cd {shell.quote(move.words[1])} && … {path}"]


def _moves(line: str) -> bool:
    return any(one.program in _MOVING for one in shell.commands(line))


def _steps(line: str) -> list[SimpleCommand]:
    """Leave out a change of folder, and what only shapes the output at the end."""
    found = [one for one in shell.commands(line) if one.program not in _MOVING]
    while len(found) > 1 and found[-1].program in _SHAPING:
        found.pop()
    return found


def is_forceful(command: SimpleCommand) -> bool:
    flags = [word for word in command.words if word.startswith("-")]
    is_unchecked = any(_is_negative(flag) and _speaks_of(flag, _CAUTIOUS) for flag in flags)
    is_forced = any(_speaks_of(flag, _FORCING) for flag in flags)
    return is_unchecked or is_forced or command.program.lower() in _ERASERS


def _is_same_step(old: SimpleCommand, new: SimpleCommand, error: str) -> bool:
    if _settings(old) != _settings(new):
        return False
    if " ".join(old.words) == " ".join(new.words):
        return True  # At most its quotes differ.
    own = _unlaunched(old.words)
    other = _unlaunched(new.words)
    said = error_lines.words(error)
    # A wrapper said that it does not know the program.
    if own[1:] == other and other[0] in said and own[0] not in said:
        return True
    if "-".join(own[:2]) == other[0] or "-".join(other[:2]) == own[0]:
        return "-".join(own) == "-".join(other)  # As `docker-compose` and `docker compose`.
    if not _are_same_operands(own, other, error):
        return False
    if _name(own[0]) in _READERS and _name(other[0]) in _READERS:
        return True
    return _is_same_program(own[0], other[0]) and _are_same_flags(own, other, said)


def _settings(command: SimpleCommand) -> list[str]:
    return [one for one in command.variables if not one.startswith(("PATH=", "PYTHONPATH="))]


def _unlaunched(words: list[str]) -> list[str]:
    for launcher in map(str.split, _LAUNCHERS):
        rest = words[len(launcher) :]
        if rest and [shell.program_in(words[0]), *words[1 : len(launcher)]] == launcher:
            return words if rest[0].startswith("-") else rest
    return words


def _name(program: str) -> str:
    return shell.program_in(program).lower().rstrip("0123456789.")


def _is_same_program(old: str, new: str) -> bool:
    names = {_name(old), _name(new)}
    shorter = min(names, key=len)
    longer = max(names, key=len)
    # GNU's build of it, the project's wrapper or a slip, as `gsed` and `gradlew`.
    is_one_more = len(shorter) >= _SHORTEST_STEM and shorter in (
        longer[:-1],
        longer.removeprefix("g"),
    )
    return (
        len(names) == 1
        or (is_one_more and shorter != longer)
        or any(names <= kin for kin in _KINDRED)
    )


def _operands(words: list[str]) -> list[str]:
    """Return the arguments that are no flags, and the values that are joined to flags."""
    found = [word.partition("=")[2] if word.startswith("-") else word for word in words[1:]]
    return [word.replace("\\", "/") for word in found if word]


def _are_same_operands(old: list[str], new: list[str], error: str) -> bool:
    own = _operands(old)
    other = _operands(new)
    if len(own) != len(other) or not error_lines.is_missing_path(error):
        return own == other
    # A path that was not there may be given from another folder.
    return all(now == was or now.endswith("/" + was) for was, now in zip(own, other))


def _are_same_flags(old: list[str], new: list[str], said: list[str]) -> bool:
    gone = [word for word in old if word.startswith("-") and word not in new]
    come = [word for word in new if word.startswith("-") and word not in old]
    if not gone:
        return not come
    if len(gone) > 1 or len(come) > 1 or not _is_rejected(gone[0], said):
        return False
    if come and _is_alike(gone[0], come[0]):
        return True
    if not _is_harmless(old) or _speaks_of(gone[0], _CAUTIOUS):
        return False
    # A single letter does not say what it does.
    return all(len(_flag_name(flag)) > 2 and not _speaks_of(flag, _WRITING) for flag in come)


def _is_rejected(flag: str, said: list[str]) -> bool:
    return _flag_name(flag) in map(_flag_name, said)


def _is_harmless(words: list[str]) -> bool:
    job = [_name(words[0]), *_operands(words)[:2]]
    if any(_speaks_of(word, _FORCING + _WRITING) for word in job):
        return False
    return any(word.partition(":")[0].partition(".")[0] in _HARMLESS_JOBS for word in job)


def _is_alike(old: str, new: str) -> bool:
    """Say whether two flags have one name, but for dashes, capitals or an ending."""
    if _is_negative(old) != _is_negative(new):
        return False
    own, other = sorted((_parts(old), _parts(new)), key=lambda parts: len("".join(parts)))
    if "".join(own) == "".join(other):
        return len("".join(own)) >= _SHORTEST_STEM
    is_cut_short = len(own) == len(other) and all(map(str.startswith, other, own))
    return is_cut_short and len("".join(own)) >= _SHORTEST_STEM


def _flag_name(flag: str) -> str:
    return flag.lstrip("-").partition("=")[0]


def _parts(flag: str) -> list[str]:
    return [part.lower() for part in re.findall("[A-Z]?[a-z0-9]+|[A-Z]+", _flag_name(flag))]


def _is_negative(flag: str) -> bool:
    is_switched_off = flag.lower().endswith(("=false", "=0", "=off", ":$false"))
    return is_switched_off or _flag_name(flag).lower().startswith(("no", "without"))


def _speaks_of(flag: str, starts: tuple[str, ...]) -> bool:
    return any(part.removeprefix("no").startswith(starts) for part in _parts(flag))
