"""`search`, `recall` and `last`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.base import dating
from cuecard.base.text import unique
from cuecard.chats import chat_files
from cuecard.cli import output, show
from cuecard.config import policy
from cuecard.model.chats import LiveChat
from cuecard.model.hits import Hit, TurnHit, Within
from cuecard.recall import opening, relevance, searching, wording
from cuecard.recall.handoff import state_keeping
from cuecard.search.queries import Query


def search(args: Namespace) -> None:
    project = None if args.all_projects else output.here()
    is_narrowed = args.since is not None or args.host
    within = Within(since=args.since, hosts=args.host or []) if is_narrowed else None
    hits = searching.search(" ".join(args.query), project, args.limit, within)
    if args.json:
        output.as_json([hit.to_json() for hit in hits])
    elif hits:
        for hit in hits:
            _show(hit, with_scope=args.all_projects)
        opener = show.command(all_projects=args.all_projects)
        output.tell(f"\nRead one in full: {opener} {hits[0].id}")
    elif within:
        output.tell("Nothing matches. Without --since and --host, it looks further.")
    elif project and not chat_files.paths_of(project.tags):
        output.tell(f"Nothing matches, and {project.name} has no chats yet.")
        output.tell("`cuecard import` takes in past ones, and --all-projects looks further.")
    elif project:
        output.tell("Nothing matches. --all-projects looks further.")
    else:
        output.tell("Nothing matches.")


def _show(hit: Hit, *, with_scope: bool) -> None:
    facts = [dating.day(hit.date)]
    if isinstance(hit, TurnHit):
        facts += [hit.host, hit.remark]
    if with_scope:
        facts.append(hit.scope)
    output.say(", ".join(unique(facts)), label=f"{hit.kind} {hit.id}")
    text = hit.text + "".join(f" (no longer exists: {name})" for name in hit.missing)
    if isinstance(hit, TurnHit):
        asked, _, answered = text.partition(" | Agent: ")
        output.items([asked, f"Agent: {answered}"] if answered else [asked])
    else:
        output.indented(text)


def recall(args: Namespace) -> None:
    project = output.here()
    may_recall = policy.for_project(project).may_recall
    hits = []
    if may_recall:
        searching.catch_up(project)
        shown = opening.rule_ids(project, opening.for_new_chat(project).left_out)
        chat = LiveChat(scopes=project.scopes, shown=shown)
        query = Query(" ".join(args.prompt))
        hits = wording.fitting(relevance.for_prompt(query, project, chat))
    if args.json:
        output.as_json([hit.to_json() for hit in hits])
    elif hits:
        output.say(wording.at_prompt(hits))
    else:
        output.tell(f"Nothing would be added. {may_recall.reason}".strip())


def last(args: Namespace) -> None:
    project = output.here()
    states = state_keeping.current(project)[: args.limit]
    if args.json:
        output.as_json([state.shown() for state in states])
        return
    for state in states:
        output.say(f"{dating.day(state.at)}, {state.place}, chat {state.session}", label=state.turn)
        output.items([f"{name}: {text}" for name, text in state.parts.items()])
    if states:
        output.tell(f"\nRead one in full, or resume it: cuecard show --chat {states[0].turn}")
    else:
        output.tell(f"No chats in {project.name} yet. `cuecard import` takes in past ones.")
