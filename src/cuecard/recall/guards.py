"""Refusing a call that a rule's guard matches, once. It is a reminder, and no sandbox."""

from __future__ import annotations

from cuecard.base import paths
from cuecard.base.digest import sha
from cuecard.base.text import clip, inert
from cuecard.model.events import Reply
from cuecard.model.runs import GUARD_SIGNATURE
from cuecard.notes.index import triggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from cuecard.model.runs import ToolRun
    from cuecard.notes.index.triggers import Trigger
    from cuecard.recall.offers import Occasion

_REASON_CHARS = 256  # Grok cuts a reason there.
_REMEMBERED_CALLS = 200
# They run the command that follows.
_WRAPPERS = ("sudo", "env", "command", "exec", "nohup", "nice", "timeout", "xargs")
_SHELLS = ("sh", "bash", "zsh")


def _fits(pattern: str, text: str) -> bool:
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return text == pattern
    at = len(first)
    for part in rest[:-1]:
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return text[at:].endswith(rest[-1])


def _commands(line: str, depth: int = 0) -> Iterator[str]:
    from cuecard.base import shell

    for command in shell.commands(line, depth):
        words = command.words
        while words:
            program = words[0].rpartition("/")[2]
            # A word with a space in it was quoted: it is a message, and no argument to guard.
            arguments = [word if len(word.split()) == 1 else "…" for word in words[1:]]
            yield from {" ".join([name, *arguments]) for name in (words[0], program)}
            if program in _SHELLS and len(words) > 2 and words[1].endswith("c"):
                yield from _commands(words[2], depth + 1)
            if program not in _WRAPPERS:
                break
            words = words[1:]
            while words and (words[0][:1] in "-0123456789" or "=" in words[0]):
                del words[0]


def _covers_file(pattern: str, file: str) -> bool:
    pattern = pattern.removeprefix("./").removeprefix("/")
    names = [file] if "/" in pattern else [file, file.rpartition("/")[2]]
    forms = [pattern, pattern.rstrip("/") + "/*", pattern.replace("**/", "")]
    return bool(file) and any(_fits(form, name) for form in forms for name in names)


def matching(run: ToolRun, files_of: Callable[[], list[str]]) -> list[Trigger]:
    """Return the rules of any project that guard a call. `files_of` spells its paths."""
    guards = [row for row in triggers.rows("guards") if row.startswith(run.kind + " ")]
    if not guards:
        return []
    subjects = list(_commands(run.command)) if run.kind == "shell" else files_of()
    found = []
    for row in guards:
        pattern = row.partition("\t")[0].partition(" ")[2]
        if run.kind == "shell":
            # `npm *` covers a bare `npm`, and `git push` one with arguments.
            forms = (pattern, pattern.removesuffix(" *"), pattern + " *")
            is_match = any(_fits(form, command) for form in forms for command in subjects)
        else:
            is_match = any(_covers_file(pattern, file) for file in subjects)
        if is_match:
            found.append(triggers.trigger_in(row))
    return found


def endings(run: ToolRun) -> list[str]:
    """Spell a call's paths from every folder, for when the project is not known yet."""
    split = [path.replace("\\", "/").split("/") for path in run.paths]
    return ["/".join(parts[start:]) for parts in split for start in range(len(parts))]


def decide(occasion: Occasion) -> Reply:
    from cuecard.recall.given import tally

    chat = occasion.chat
    run = occasion.event.run
    if not (run and occasion.settings.guards):
        return Reply()
    folder = occasion.event.workspace or chat.workspace
    tops = (chat.root, chat.workspace)
    inside = [paths.inside(top, folder, path) for top in tops for path in run.paths]
    rules = [rule for rule in matching(run, lambda: inside) if rule.scope in chat.scopes]
    call = sha(f"{run.command.strip()} {run.paths}", 12)
    if not rules or call in chat.refused:
        return Reply()
    chat.refused = [*chat.refused[-_REMEMBERED_CALLS:], call]
    tally.add(chat, "guard", [rules[0].id])
    wording = (
        f'{GUARD_SIGNATURE} {rules[0].id}: "{{}}" If the user asked for this call, make it again.'
    )
    quoted = clip(inert(rules[0].text), _REASON_CHARS - len(wording))
    return Reply(decision="deny", reason=wording.format(quoted))
