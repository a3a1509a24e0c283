"""`forget`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard.base.errors import CuecardError
from cuecard.base.text import count
from cuecard.chats import chat_files
from cuecard.cli import output
from cuecard.config import projects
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
    elif chat_files.is_turn_id(args.id):
        forget.turn(args.id, purge=args.purge)
        output.say("Erased the turn.")
    else:
        forget.note(args.id, purge=args.purge)
        way_back = "" if args.purge else " `cuecard undo` brings it back."
        output.say(f"Forgot {args.id}.{way_back}")
    if not args.purge:
        output.say(
            "The store's git history still holds what was in notes: repeat this with --purge to "
            "clear it."
        )
    output.say(forget.ELSEWHERE)


def _named(name: str) -> Project:
    if os.path.isdir(name):
        return projects.find(name)
    known = {project.tag: project for project in finder.every_project()} | projects.known()
    found = [one for one in known.values() if name in (one.tag, one.base, one.name)]
    if len(found) != 1:
        raise CuecardError(f"name one project by its tag: {', '.join(known) or 'there are none'}")
    return found[0]
