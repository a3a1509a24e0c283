"""`search` and `recall`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.cli import output
from cuecard.core import store
from cuecard.core.settings import Settings
from cuecard.memory import context, recall


def search(args: Namespace) -> None:
    places = recall.every_project() if args.all_projects else [output.here()]
    hits = recall.search(" ".join(args.query), places, args.limit, everywhere=args.all_projects)
    if args.json:
        output.as_json(hits)
        return
    for hit in hits:
        facts = (hit["date"][:10], hit.get("host"), hit["scope"] * args.all_projects)
        output.say(", ".join(filter(None, facts)), label=f"{hit['kind']} {hit['id']}")
        output.say(
            "  "
            + hit["text"]
            + "".join(f" (no longer exists: {name})" for name in hit.get("missing", []))
        )
    if not hits:
        output.tell("Nothing matches." + " --all-projects looks further." * (not args.all_projects))


def for_prompt(args: Namespace) -> None:
    place, hits = output.here(), []
    if not store.is_paused() and not place.matches(Settings(place.workspace)["exclude"]):
        recall.catch_up(place)
        hits = context.fitting(
            recall.for_prompt(" ".join(args.prompt), place, list(context.rule_lines(place)))
        )
    if args.json:
        output.as_json(hits)
    elif hits:
        output.say(context.recalled(hits))
    else:
        output.tell("Nothing would be added.")
