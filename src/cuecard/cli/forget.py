"""`forget`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable

from cuecard.base import process
from cuecard.base.errors import CuecardError
from cuecard.base.redact import redact
from cuecard.base.text import clip, count, one_line, unique
from cuecard.chats import chat_files, turn_index
from cuecard.cli import output
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.model.erasures import Erasure
from cuecard.model.notes import Note
from cuecard.model.turns import Turn
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall import searching
from cuecard.recall.evidence import redacted_turns
from cuecard.userdata import forget
from cuecard.userdata.sync import link

_MOST_SHOWN = 20


def run(args: Namespace) -> None:
    if sum(map(bool, (args.id, args.chat, args.project))) != 1:
        raise CuecardError("give one of: ids, --chat ID, --project")
    if args.project:
        project = _named(args.project)
        _erase(f"the project {project.name}", lambda: forget.of_project(project), args)
    elif args.chat:
        _erase("the chat", lambda: forget.of_chat(args.chat), args)
    else:
        _by_ids(unique(args.id), args)
    has_only_pitfalls = args.id and all(map(pitfall_keeping.is_id, args.id))
    if not (args.purge or has_only_pitfalls):
        output.say(
            "The store's git history still holds what was in notes. Repeat this with --purge to "
            "clear it, which also erases the whole of each turn that said one."
        )
    output.say(forget.ELSEWHERE)
    if link.read().url:
        output.say("This reaches your remote and other machines with their next exchange.")
        process.start_worker()


def _by_ids(ids: list[str], args: Namespace) -> None:
    turns = list(filter(chat_files.is_turn_id, ids))
    pitfalls = list(filter(pitfall_keeping.is_id, ids))
    notes = [name for name in ids if name not in turns + pitfalls]
    forget.of_turns(turns)  # One wrong id changes nothing.
    if notes and args.purge:
        _erase(", ".join(notes), lambda: forget.of_notes(notes), args)
    elif notes:
        forget.notes(notes)
        output.say(
            f"Forgot {', '.join(notes)}. `cuecard undo`, in a note's own project, reverses that."
        )
    for name in pitfalls:
        forget.pitfall(name, output.here())
        output.say(f"Forgot the pitfall {name}, for good: `undo` is only for notes.")
    if turns:
        _erase(", ".join(turns), lambda: forget.of_turns(turns), args)


def _erase(what: str, plan: Callable[[], Erasure], args: Namespace) -> None:
    erasure = plan()
    notes = forget.notes_going_with(erasure)
    size = forget.size_of(erasure)
    # Nobody named these turns, and they may say more than the note did.
    turns = _turns_in(erasure) if erasure.notes else []
    if sys.stdin.isatty() and sys.stdout.isatty() and not args.yes:
        _list(notes, turns)
        output.tell(f"Erase {what}: {size}? This cannot be undone. [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CuecardError("not confirmed, so nothing was erased")
        notes = []
        turns = []
    elif erasure.projects:
        output.tell(f"Erasing {what}: {size}.")
    erased = forget.erase(plan, purge=args.purge)
    output.say(f"Erased {what}: {size}.")
    _list(notes, turns)
    if any(map(turn_index.holds_erased_words, chat_files.tags())) and erased.chat_files:
        process.start_worker()


def _turns_in(erasure: Erasure) -> list[Turn]:
    chats = map(chat_files.at, erasure.chat_files)
    return [turn for chat in chats for turn in redacted_turns(chat) if turn.id in erasure.turns]


def _list(notes: list[Note], turns: list[Turn]) -> None:
    for turn in turns[:_MOST_SHOWN]:
        output.say(clip(one_line(turn.user), 200), label=f"  turn {turn.id}", style="dim")
    _tell_of_more(len(turns), "turn")
    for note in notes[:_MOST_SHOWN]:
        output.say(clip(redact(note.text), 200), label=f"  {note.standing} {note.id}", style="dim")
    _tell_of_more(len(notes), "note")


def _tell_of_more(total: int, noun: str) -> None:
    if total > _MOST_SHOWN:
        output.say(f"  and {count(total - _MOST_SHOWN, f'more {noun}')}")


def _named(name: str) -> Project:
    """Find the project that a name, a tag or a top folder means. A subfolder means none."""
    if name == ".":
        return projects.find(name)
    known = {project.tag: project for project in searching.every_project()} | projects.known()
    found = [one for one in known.values() if name in (one.tag, one.base, one.name)]
    if os.path.isdir(name):
        there = projects.find(name)
        is_top = os.path.samefile(there.root, name)
        # A folder that is no checkout and holds no memory has the name only by chance.
        is_project = there.tag in known or os.path.exists(os.path.join(name, ".git"))
        if is_top and is_project and all(one.tag != there.tag for one in found):
            found.append(there)
    if len(found) != 1:
        tags = ", ".join([one.tag for one in found] or known) or "there are none"
        raise CuecardError(f"name one project by its tag: {tags}")
    return found[0]
