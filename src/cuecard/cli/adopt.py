"""`adopt`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.cli import output
from cuecard.store import root
from cuecard.userdata import adopting


def run(args: Namespace) -> None:
    root.prepare()
    project = output.here()
    adopted = adopting.adopt(project, args.old)
    output.say(f"{project.name} now has the memory of {adopted}. `cuecard undo` reverses that.")
