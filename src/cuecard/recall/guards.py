"""Refusing a call that a rule's guard matches, once. It is a reminder, and no sandbox."""

from __future__ import annotations

import os

from cuecard.base import files, paths
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.base.text import clip, inert
from cuecard.model.events import Reply
from cuecard.model.runs import GUARD_SIGNATURE, TEAM_GUARD_SIGNATURE
from cuecard.notes.index import triggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from cuecard.model.chats import LiveChat
    from cuecard.model.runs import ToolRun
    from cuecard.notes.index.triggers import Trigger
    from cuecard.recall.offers import Occasion

_REASON_CHARS = 256  # Grok cuts a reason there.
_REMEMBERED_CALLS = 200
# An agent words these anew each time that it makes a call.
_REMARKS = ("description", "instruction", "explanation")


class Guard(Record):
    pattern: str
    rule: Trigger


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


def _covers_command(pattern: str, words: list[str]) -> bool:
    from cuecard.recall import guarded_commands

    verbs = []
    for word in pattern.split()[1:]:
        if word.startswith(("-", "*")):
            break
        verbs.append(word.rstrip("*"))
    texts = {" ".join(words), " ".join(guarded_commands.verbs_first(words, verbs))}
    # `npm *` covers a bare `npm`, and `git push` one with arguments.
    forms = (pattern, pattern.removesuffix(" *"), pattern + " *")
    return any(_fits(form, text) for form in forms for text in texts)


def _covers_file(pattern: str, file: str) -> bool:
    # On macOS and Windows, capitals do not make another file.
    file = file.lower()
    pattern = pattern.lower().replace("\\", "/").removeprefix("./").removeprefix("/")
    names = [file] if "/" in pattern else [file, file.rpartition("/")[2]]
    forms = [pattern, pattern.rstrip("/") + "/*", pattern.replace("**/", "")]
    return bool(file) and any(_fits(form, name) for form in forms for name in names)


def matching(run: ToolRun, files_of: Callable[[], list[str]]) -> list[Trigger]:
    """Return the rules of any project that guard a call. `files_of` spells its paths."""
    rows = [row for row in triggers.rows("guards") if row.startswith(run.kind + " ")]
    if not rows:
        return []
    covers = _test_for(run, files_of())
    found = [row for row in rows if covers(row.partition("\t")[0].partition(" ")[2])]
    return list(map(triggers.trigger_in, found))


def among(guards: list[Guard], run: ToolRun, edited: list[str]) -> list[Trigger]:
    """Do the same for guards that are not in the store."""
    if not guards:
        return []
    covers = _test_for(run, edited)
    return [guard.rule for guard in guards if covers(guard.pattern)]


def _test_for(run: ToolRun, edited: list[str]) -> Callable[[str], bool]:
    """Return a test of whether a pattern covers this call."""
    if run.kind != "shell":
        return lambda pattern: any(_covers_file(pattern, file) for file in edited)
    from cuecard.recall import guarded_commands

    commands = guarded_commands.in_line(run.command)
    return lambda pattern: any(_covers_command(pattern, words) for words in commands)


def _files(run: ToolRun, folder: str) -> list[str]:
    """Spell a call's paths in full, both as given and with links followed."""
    given = [paths.located(folder, path) for path in run.paths]
    return given + [paths.resolved(path) for path in given]


def _repository(checkout: str) -> str:
    """Return the folder of git's that a checkout and its worktrees have in common."""
    own = os.path.join(checkout, ".git")
    if os.path.isfile(own):
        own = os.path.join(checkout, files.read_text(own).removeprefix("gitdir:").strip())
    common = files.read_text(os.path.join(own, "commondir")).strip()
    return os.path.realpath(os.path.join(own, common))


def _in_project(chat: LiveChat, file: str) -> list[str]:
    """Spell a file from the project's top and the chat's folder, in whichever worktree it is."""
    tops = [chat.root, chat.workspace]
    checkout = paths.checkout_root(file)
    if checkout and chat.root and _repository(checkout) == _repository(chat.root):
        below = paths.inside(chat.root, chat.root, chat.workspace)
        tops += [checkout, os.path.join(checkout, below)]
    return [paths.inside(top, top, file) for top in tops]


def endings(run: ToolRun, folder: str) -> list[str]:
    """Spell a call's paths from every folder, for when the project is not known yet."""
    split = [path.replace("\\", "/").split("/") for path in _files(run, folder)]
    return ["/".join(parts[start:]) for parts in split for start in range(len(parts))]


def decide(occasion: Occasion, of_team: list[Guard]) -> Reply:
    from cuecard.recall import muting
    from cuecard.recall.given import tally

    chat = occasion.chat
    run = occasion.event.run
    if not (run and occasion.settings.guards):
        return Reply()
    folder = occasion.event.workspace or chat.workspace
    inside = [name for file in _files(run, folder) for name in _in_project(chat, file)]
    rules = [rule for rule in matching(run, lambda: inside) if rule.scope in chat.scopes]
    signature = GUARD_SIGNATURE if rules else TEAM_GUARD_SIGNATURE
    shared = among(of_team, run, inside)
    muted = muting.among(chat.project, [rule.id for rule in shared])
    rules += [rule for rule in shared if rule.id not in muted]
    # Another edit of the same file is another call.
    given = sorted(pair for pair in occasion.event.tool_input.items() if pair[0] not in _REMARKS)
    call = sha(run.command.strip() or str(given), 12)
    if not rules or call in chat.refused:
        return Reply()
    chat.refused = [*chat.refused[-_REMEMBERED_CALLS:], call]
    tally.add(chat, "guard", [rules[0].id])
    wording = f'{signature} {rules[0].id}: "{{}}" If the user asked for this call, make it again.'
    from cuecard.base.redact import redact
    from cuecard.notes.citations import marks

    # The table may date from a release that recognised fewer secrets.
    gone = marks.remark(marks.read().of(rules[0].id, rules[0].text))
    quoted = clip(inert(redact(rules[0].text + gone)), _REASON_CHARS - len(wording))
    return Reply(decision="deny", reason=wording.format(quoted))
