"""`pitfalls`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable

from cuecard.base import dating
from cuecard.base.jsontext import Json
from cuecard.base.text import count
from cuecard.cli import output
from cuecard.pitfalls import command_text, pitfall_keeping
from cuecard.recall import muting


def run(args: Namespace) -> None:
    found = [pitfall.shown() for pitfall in pitfall_keeping.catch_up(output.here())]
    if args.json:
        output.as_json(found)
        return
    dismissed = muting.among(output.here().tag, [one["id"] for one in found])
    for one in found:
        show(one)
        if one["id"] in dismissed:
            output.say("         You dismissed it in the viewer, so no agent is told of it.")
    if not found:
        output.tell("No pitfalls yet. `cuecard import` looks for them in past chats.")


def show(one: Json, word: Callable[[str], str] = command_text.brief) -> None:
    output.say(f"in {count(one['chats'], 'chat')}, {dating.day(one['at'])}", label=one["id"])
    output.say(word(one["failed"]), label="  failed", style="bad")
    output.say(one["error"], label="  error ", style="dim")
    output.say(word(one["worked"]), label="  worked", style="good")
    if one["dodges_safeguard"]:
        output.say("         That is not known to be safe, so no agent is told of it.")
