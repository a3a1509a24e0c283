"""Finding the lines of a command's output that say what went wrong, and knowing them again."""

from __future__ import annotations

from cuecard.base import shell
from cuecard.base.text import clip, ends, one_line, unique

READ_CHARS = 4000  # Of an output's two ends.
_LINE_CHARS = 200
_MOST_LINES = 6
_KEY_WORDS = 10
# How programs say that they were called wrongly, as against finding fault with the code.
_WRONG = ("unknown", "unrecognized", "unrecognised", "illegal", "invalid", "unexpected", "no such")
_PARTS = (
    "flag",
    "option",
    "argument",
    "subcommand",
    "command",
    "switch",
    "field",
    "task",
    "script",
)
# How shells say that they could not read the line.
_UNREAD = (
    "statement separator", "no matches found", "unexpected token", "unexpected eof", "parse error",
    "event not found", "missing the terminator",
)  # fmt: skip
_MISCALLED = (
    *_UNREAD,
    *(f"{wrong} {part}" for wrong in _WRONG for part in _PARTS),
    "not found", "not recognized", "not defined -", "no such file", "cannot find", "could not find",
    "could not resolve", "no module named", "not installed", "missing script", "no rule to make",
    "did not match", "unknown revision", "syntax error", "failed to parse",
    "accepts ", "too many arguments", "requires an argument", "required argument", "is required",
    "not supported", "deprecated", "no configuration", "not a git", "is not a ", "not set",
)  # fmt: skip
_NO_PATH = ("no such file", "did not match any file", "or path not in", "cannot find the path")
_DENIED = ("denied", "blocked", "not allowed", "not permitted", "forbidden", "rejected", "refus")
_GENERAL = ("error", "fatal", "failed", "cannot", "unable", "usage:")


# The key of every error that only shows that the shell was left in another folder.
WRONG_FOLDER = "(wrong folder)"
_SHELLS = ("bash", "zsh", "sh", "dash", "--", "eval", "line", "error", "fatal")
_SIGNS = str.maketrans(dict.fromkeys("'\"`‘’“”,:;()[]{}", " "))


def lines(output: str) -> list[str]:
    """Return the telling ones: those on how the command was called come first."""
    found = unique(one_line(line) for line in ends(output, READ_CHARS).split("\n"))
    found = [clip(line, _LINE_CHARS) for line in map(_message_in, found)]
    found = [line for line in found if not _only_gives_status(line)]
    telling = [line for line in found if is_miscalled(line) or is_denial(line)]
    telling += [line for line in found if _has_any(line, _GENERAL)]
    return (unique(telling) or found[-1:])[:_MOST_LINES]


def _only_gives_status(line: str) -> bool:
    """A host, or a wrapper such as a git hook, ends any failure with the same line."""
    *said, number = line.lower().replace("(", " ").rstrip(").").split() or [""]
    return said[-1:] in (["code"], ["status"]) and number.isdecimal() and not is_miscalled(line)


def _message_in(line: str) -> str:
    """A server's answer has its message among other JSON."""
    message = line.replace('": "', '":"').partition('"message":"')[2].partition('"')[0]
    return message or line


def _has_any(line: str, marks: tuple[str, ...]) -> bool:
    lowered = line.lower()
    return any(mark in lowered for mark in marks)


def is_miscalled(line: str) -> bool:
    return _has_any(line, _MISCALLED)


def is_unread(line: str) -> bool:
    return _has_any(line, _UNREAD)


def asks_for_more(line: str) -> bool:
    return _has_any(line, ("require", "no configuration", "config", "usage:", "not set"))


def is_denial(line: str) -> bool:
    return _has_any(line.lower().replace("connection refused", ""), _DENIED)


def words(line: str) -> list[str]:
    """Return its words, less the name that each shell puts first, and what changes each time."""
    found = [word.rstrip(".") for word in line.translate(_SIGNS).split()]
    # Line numbers, hashes and versions change. The 3 of `python3` does not.
    found = [word for word in found if word and not word[0].isdigit() and "REDACTED" not in word]
    found = [word for word in found if "/" in word or sum(map(str.isdigit, word)) < 4]
    while found and found[0].rpartition("/")[2].lower() in _SHELLS:
        del found[0]
    return found


def key(line: str) -> str:
    """Reduce a line to what stays the same from one time to the next."""
    is_about_file = is_missing_path(line)
    kept = []
    for word in words(line):
        if "/" not in word:
            kept.append(word)
        elif is_about_file:
            kept.append(word.rpartition("/")[2])
    return " ".join(sorted(kept[:_KEY_WORDS]))  # Shells differ in their order.


def plain(text: str) -> str:
    return " ".join(words(text)).lower()


def is_particular(said: list[str]) -> bool:
    """Say whether some words tell one error from the many that are worded alike."""
    stock = f"{' '.join(_MISCALLED + _DENIED + _GENERAL)} or directory permission with exit code"
    return not set(said) <= set(stock.split())


def is_missing_path(line: str) -> bool:
    return _has_any(line, _NO_PATH)


def missing_paths(line: str, command: str) -> list[str]:
    """Return the relative paths of a command that an error says are not there."""
    if not is_missing_path(line):
        return []
    said = words(line)[1:]
    given = [word for one in shell.commands(command) for word in one.words[1:]]
    return [word for word in given if word in said and word[0] not in "/~-$"]
