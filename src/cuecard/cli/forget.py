"""`forget`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard.base.errors import CuecardError
from cuecard.base.text import count, unique
from cuecard.chats import chat_files
from cuecard.cli import output
from cuecard.config import projects
from cuecard.learn import pitfalls
from cuecard.recall import finder
from cuecard.userdata import forget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.config.projects import Project


def run(args: Namespace) -> None:
    if sum(map(bool, (args.id, args.chat, args.project))) != 1:
        raise CuecardError("give one of: an id, --chat ID, --project")
    if args.project:
        project = _named(args.project)
        chats, notes = forget.whole_project(project, purge=args.purge)
        output.say(f"Erased {project.name}: {count(chats, 'chat')} and {count(notes, 'note')}.")
    elif args.chat:
        notes = forget.chat(args.chat, purge=args.purge)
        output.say(f"Erased the chat, and {count(notes, 'note')} that rested on it.")
    else:
        _by_ids(unique(args.id), purge=args.purge)
    if not args.purge:
        output.say(
            "The store's git history still holds what was in notes: repeat this with --purge to "
            "clear it."
        )
    output.say(forget.ELSEWHERE)


def _by_ids(ids: list[str], *, purge: bool) -> None:
    turns = list(filter(chat_files.is_turn_id, ids))
    walls = list(filter(pitfalls.is_id, ids))
    notes = [name for name in ids if name not in turns + walls]
    for name in turns:
        forget.require_turn(name)  # One wrong id changes nothing.
    if notes:
        forget.notes(notes, purge=purge)
        way_back = "" if purge else " `cuecard undo` reverses that."
        output.say(f"Forgot {', '.join(notes)}.{way_back}")
    for name in walls:
        pitfalls.forget(name, output.here())
        output.say(f"Forgot the pitfall {name}.")
    for name in turns:
        forget.turn(name, purge=purge)
        output.say(f"Erased the turn {name}.")


def _named(name: str) -> Project:
    if os.path.isdir(name):
        return projects.find(name)
    known = {project.tag: project for project in finder.every_project()} | projects.known()
    found = [one for one in known.values() if name in (one.tag, one.base, one.name)]
    if len(found) != 1:
        raise CuecardError(f"name one project by its tag: {', '.join(known) or 'there are none'}")
    return found[0]
