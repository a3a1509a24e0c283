"""Knowing a command's template, or a skill's body, in a chat that ran without our shim.

OpenCode stores either as the user's message, with no mark.
"""

from __future__ import annotations

import functools
import glob
import os
import re

from cuecard.base import config_files, files, paths
from cuecard.base.jsontext import as_dict, first_str
from cuecard.base.record import Record
from cuecard.hosts.opencode import HOST, config

_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.DOTALL)
_PLACEHOLDER = re.compile(r"(\$ARGUMENTS|\$\d+|!`[^`]+`)")
_SKILLS_FOOTER = re.compile(r"Base directory for this skill: .*(\nRelative paths in .*)?")
_LEAST_CHARS = 20  # A template with less text of its own could match what someone typed.
_BUILT_IN = {
    "init": "Create or update `AGENTS.md` for this repository.!`rest`",
    "review": "You are a code reviewer. Your job is to review code changes!`rest`",
}


class _Template(Record):
    name: str
    parts: list[str]  # Its own text and its placeholders, by turns.

    def arguments_in(self, text: str) -> list[str] | None:
        """Return what the user gave it, if the text was made from it."""
        if not text.startswith(self.parts[0]):
            return None
        rest = text[len(self.parts[0]) :]
        given = []
        for placeholder, following in zip(self.parts[1::2], self.parts[2::2]):
            if following not in rest:
                return None
            filling, _, rest = rest.partition(following) if following else (rest, "", "")
            if placeholder.startswith("$"):
                given.append(filling.strip())
        # With no placeholder for them, the arguments come last. A skill's folder does too.
        given.append(_SKILLS_FOOTER.sub("", rest).strip())
        return list(dict.fromkeys(filter(None, given)))


def as_typed(text: str, workspace: str) -> str:
    """Return the command that a message was made from, or else the message."""
    for template in _templates(workspace):
        given = template.arguments_in(text.strip())
        if given is not None:
            return " ".join([f"/{template.name}", *given])
    return text


@functools.lru_cache(maxsize=8)
def _templates(workspace: str) -> list[_Template]:
    texts = dict(_BUILT_IN)
    for folder in (HOST.folder(), *config.folders(workspace)):
        texts.update(_commands_in(folder))
    for folder in (paths.home(), *config.folders(workspace)):
        texts.update(_skills_in(os.path.join(folder, ".claude")))
        texts.update(_skills_in(os.path.join(folder, ".agents")))
    found = [
        _Template(name=name, parts=_PLACEHOLDER.split(_FRONT_MATTER.sub("", text).strip()))
        for name, text in texts.items()
    ]
    return [one for one in found if len("".join(one.parts[::2])) >= _LEAST_CHARS]


def _commands_in(folder: str) -> dict[str, str]:
    texts = _skills_in(folder)
    for name in ("opencode.json", "opencode.jsonc"):
        named = as_dict(config_files.read_or_empty(os.path.join(folder, name)).get("command"))
        texts.update({key: first_str(as_dict(one), "template") for key, one in named.items()})
    for name in ("command", "commands"):
        top = os.path.join(folder, name)
        for path in glob.glob(os.path.join(glob.escape(top), "**", "*.md"), recursive=True):
            texts[os.path.relpath(path, top).removesuffix(".md")] = files.read_text(path)
    return texts


def _skills_in(folder: str) -> dict[str, str]:
    found = glob.glob(os.path.join(glob.escape(folder), "skill*", "*", "SKILL.md"))
    return {os.path.basename(os.path.dirname(path)): files.read_text(path) for path in found}
