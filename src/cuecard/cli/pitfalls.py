"""`pitfalls`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.base.text import count
from cuecard.cli import output
from cuecard.pitfalls import command_text, pitfall_keeping


def run(args: Namespace) -> None:
    found = [pitfall.shown() for pitfall in pitfall_keeping.catch_up(output.here())]
    if args.json:
        output.as_json(found)
        return
    for one in found:
        output.say(f"in {count(one['chats'], 'chat')}, {one['at'][:10]}", label=one["id"])
        output.say(command_text.brief(one["failed"]), label="  failed", style="bad")
        output.say(one["error"], label="  error ", style="dim")
        output.say(command_text.brief(one["worked"]), label="  worked", style="good")
        if one["dodges_safeguard"]:
            output.say("         That is not known to be safe, so no agent is told of it.")
    if not found:
        output.tell("No pitfalls yet. `cuecard import` looks for them in past chats.")
