"""`forget`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard.cli import output
from cuecard.core import project
from cuecard.core.errors import CuecardError
from cuecard.core.project import Project
from cuecard.core.text import count
from cuecard.memory import evidence, forget, recall


def run(args: Namespace) -> None:
    if sum(map(bool, (args.id, args.chat, args.project))) != 1:
        raise CuecardError("give one of: an id, --chat ID, --project")
    if args.project:
        place = _named(args.project)
        chats, notes = forget.whole_project(place, purge=args.purge)
        output.say(f"Erased {place.name}: {count(chats, 'chat')} and {count(notes, 'note')}.")
    elif args.chat:
        notes = forget.chat(args.chat, purge=args.purge)
        output.say(f"Erased the chat, and {count(notes, 'note')} that rested on it.")
    elif evidence.is_turn_id(args.id):
        forget.turn(args.id, purge=args.purge)
        output.say("Erased the turn.")
    else:
        output.say(
            f"Forgot {forget.note(args.id, purge=args.purge).id}."
            + " `cuecard undo` brings it back." * (not args.purge)
        )
    if not args.purge:
        output.say(
            "The store's git history still holds what was in notes: repeat this with --purge to "
            "clear it."
        )
    output.say(forget.ELSEWHERE)


def _named(name: str) -> Project:
    if os.path.isdir(name):
        return project.find(name)
    known = {place.tag: place for place in recall.every_project()} | project.known()
    found = [place for place in known.values() if name in (place.tag, place.base, place.name)]
    if len(found) != 1:
        raise CuecardError(f"name one project by its tag: {', '.join(known) or 'there are none'}")
    return found[0]
