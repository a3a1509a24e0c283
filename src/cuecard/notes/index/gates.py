"""The gates: what `launch.sh` tries on a tool's payload, before it starts Python.

Each is a file of extended regular expressions, for `grep -i` on JSON. A gate may match more than
Python then does, and never less. Where no call could matter, there is no file.
"""

from __future__ import annotations

import os
import re

from cuecard.base import files
from cuecard.base.text import unique
from cuecard.hosts import tool_calls
from cuecard.model.notes import Note
from cuecard.notes.index import tables
from cuecard.search import terms
from cuecard.store import layout

_MOST_CHOICES = 200  # With more, `grep` would take longer than Python.
_WORD = re.compile("[A-Za-z0-9]+")
_NAME = re.compile(r"[A-Za-z0-9._-]+")
_IN_COMMAND = r'"command\\*" *:.*'
_IN_PATH = f'("({"|".join(tool_calls.PATH_KEYS)})": *"|File: |Move to: )[^"]*'
_ANY_EDIT = f'"tool_name": *"[^"]*({"|".join(tool_calls.EDIT_WORDS)})'
# A shell joins `n"p"m` into one word, and JSON may spell any character by its number.
_QUOTING = r"""['"\\]*"""
_NUMBERED_CHARACTER = r"\\u00[2-7]"


def write(rules: list[Note], file_keys: list[str], step_cues: list[str]) -> None:
    """`step_cues` are those of the rules that may have to come with their step."""
    files.make_folder(layout.GATES.path())
    guards = [guard for rule in rules for guard in rule.guards]
    commands = _any_of(_IN_COMMAND, [_guarded_words(guard) for guard in guards])
    _save("before-command", [*commands, _NUMBERED_CHARACTER] if commands else [])
    # A link can give a guarded file any name, so this one is open to every edit.
    _save("before-edit", [_ANY_EDIT] if any(rule.guard_paths for rule in rules) else [])
    steps = [_stems(cue) for cue in step_cues if "*" not in cue]
    _save("after-command", _any_of(_IN_COMMAND, steps))
    has_path_step = any(char in cue for cue in step_cues for char in "*/.")
    named = _any_of(_IN_PATH, list(map(_last_name, file_keys)))
    _save("after-file", [*named, _ANY_EDIT] if has_path_step else named)


def _guarded_words(guard: str) -> str:
    """Whatever a guard matches has its words, in their order."""
    return ".*".join(_QUOTING.join(word) for word in _WORD.findall(guard))


def _last_name(key: str) -> str:
    last = key.rpartition("/")[2]
    if _WORD.fullmatch(last):
        return rf"\b{last}\b"  # A folder's name may be a part of many others.
    names = _NAME.findall(key)
    return names[-1].replace(".", r"\.") if names else ""


def _stems(cue: str) -> str:
    words = [terms.uninflected(word) for word in terms.words(cue) if word.isascii()]
    return '[^"]*'.join(words) or r"\\u|[^ -~]"


def _any_of(lead: str, choices: list[str]) -> list[str]:
    """An empty choice matches anything."""
    if not choices:
        return []
    if not all(choices) or len(set(choices)) > _MOST_CHOICES:
        return [lead]
    return [f"{lead}({'|'.join(unique(choices))})"]


def _save(name: str, expressions: list[str]) -> None:
    path = layout.GATES.path(name)
    if expressions:
        files.write(path, "\n".join(expressions) + "\n", durable=False)
    else:
        files.remove(path)


def vouch() -> None:
    """Tell the launcher that the gates are those of MEMORY.md as it is now, if they are."""
    ready = layout.GATES.path("ready")
    if not (os.path.isdir(layout.GATES.path()) and tables.are_current()):
        files.remove(ready)
        return
    files.write(ready, "", durable=False)
    _copy_notes_time()
    # Asked again, so that an edit in between is either seen here or newer than the sign.
    if not tables.are_current():
        files.remove(ready)


def _copy_notes_time() -> None:
    copy = layout.GATES.path("notes-time")
    if facts := files.facts(layout.NOTES.path()):
        files.write(copy, "", durable=False)
        os.utime(copy, ns=(facts.st_mtime_ns, facts.st_mtime_ns))
