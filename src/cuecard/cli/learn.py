"""`learn`."""

from __future__ import annotations

import sys
from argparse import Namespace

from cuecard import hosts
from cuecard.base import files
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.text import count, unique
from cuecard.cli import ledger, output
from cuecard.config.projects import Project
from cuecard.learn import backlog, models, schedule
from cuecard.learn.backlog import Piece
from cuecard.learn.ledger import book, history_reading, lines
from cuecard.learn.ledger.history_reading import Share
from cuecard.pitfalls import pitfall_keeping
from cuecard.recall.handoff import state_keeping
from cuecard.store import root
from cuecard.worker import importing, intake

_BAR_CELLS = 30


def run(args: Namespace) -> int:
    project = output.here()
    tags = None if args.all_projects else project.tags
    if args.answer and args.dry_run:
        raise CuecardError("--answer stores what it is given, so it cannot go with --dry-run")
    if args.answer:
        return _take_answer(args.answer, project, tags)
    if args.json and not args.dry_run:
        raise CuecardError("--json goes with --dry-run; `cuecard ledger --json` gives the result")
    if args.dry_run:
        shares = history_reading.shares(_as_if_imported(project, tags), args.reader or "")
        if args.json:
            output.as_json(_totals(shares))
        else:
            _say_plan(shares)
        return 0
    if reason := schedule.why_waiting():
        raise models.Waiting(reason)
    _import(project, tags)
    pieces = history_reading.stored(tags)
    if args.ask_agent and pieces:
        if not args.yes:
            raise CuecardError("this shows past chats to the agent: add --yes once the user agrees")
        output.say(history_reading.hand_to_agent(pieces))
        return 0
    return _learn(args, project, pieces)


def _learn(args: Namespace, project: Project, pieces: list[Piece]) -> int:
    shares = history_reading.shares(pieces, args.reader or "")
    if not args.reader and not args.yes and (reader := _agreed_stand_in(shares)):
        shares = history_reading.shares(pieces, reader)
    _say_plan(shares)
    ready = [share for share in shares if share.model]
    if shares and not ready:
        return 1
    if ready and not (args.yes or _agrees()):
        output.tell("Nothing was sent." + ("" if sys.stdin.isatty() else " Add --yes to go ahead."))
        return int(not sys.stdin.isatty())
    status = _hear(ready) if ready else 0
    if not status:
        _present(project, is_all=args.all_projects)
    return status


def _present(project: Project, *, is_all: bool) -> None:
    others = map(book.project_of, lines.tags() if is_all else [])
    for one in {one.tag: one for one in others}.values() or [project]:
        ledger.present(one)


def _import(project: Project, tags: list[str] | None) -> None:
    root.prepare()
    intake.drain()
    grown = set()
    skipped = 0
    for path in importing.discover([], project.root):
        try:
            if (taken := importing.take(path, only=tags)) and taken.added:
                grown.add(taken.chat.tag)
        except (CuecardError, OSError) as error:
            if isinstance(error, OSError) and error.filename != path:
                raise  # The store is at fault, not the file.
            skipped += 1
    if skipped:
        output.tell(f"{count(skipped, 'transcript')} could not be read: `cuecard import` says why.")
    for one in map(book.project_of, grown):
        state_keeping.catch_up(one)
        pitfall_keeping.catch_up(one)


def _as_if_imported(project: Project, tags: list[str] | None) -> list[Piece]:
    pieces = history_reading.stored(tags)
    for chat, turns in importing.not_yet_taken(project.root, tags):
        pieces += backlog.unheard(backlog.pieces_of(chat, {}, turns)[-len(turns) :])
    return pieces


def _chats(pieces: list[Piece]) -> int:
    return len({piece.chat.path for piece in pieces})


def _totals(shares: list[Share]) -> Json:
    ready = [piece for share in shares if share.model for piece in share.pieces]
    return {
        "chats": _chats(ready),
        "prompts": len(ready),
        "calls": sum(share.calls for share in shares),
        "models": unique(share.model.name for share in shares if share.model),
        "prompts_with_no_model": sum(len(share.pieces) for share in shares if not share.model),
    }


def _say_plan(shares: list[Share]) -> None:
    if not shares:
        output.say("No past chat is left to read.")
    for goal in unique(share.model.name if share.model else share.why_not for share in shares):
        own = [one for one in shares if goal == (one.model.name if one.model else one.why_not)]
        pieces = [piece for share in own for piece in share.pieces]
        size = f"{count(_chats(pieces), 'chat')}, {count(len(pieces), 'prompt')}"
        if own[0].model:
            output.say(f"{size}: {count(sum(share.calls for share in own), 'call')} to {goal}.")
        else:
            output.say(f"{size}, left out: {goal}.")
    if any(map(history_reading.lacks_cli, shares)):
        output.say(
            "`--reader HOST` lets another host's CLI read those. With no CLI at all, use the skill "
            "memory-learn in a chat."
        )


def _agreed_stand_in(shares: list[Share]) -> str:
    lacking = unique(one.pieces[0].chat.host for one in shares if history_reading.lacks_cli(one))
    others = [host for host in hosts.every() if host.model] if lacking else []
    if not (others and sys.stdin.isatty()):
        return ""
    labels = " and ".join(hosts.load(name).label for name in lacking if name in hosts.NAMES)
    names = [host.name for host in others]
    answer = output.ask(
        f"{labels} has no CLI here that can read its chats. To send them to another account, "
        f"type its name ({', '.join(names)}). Enter leaves them out."
    )
    return answer.lower() if answer and answer.lower() in names else ""


def _agrees() -> bool:
    question = "Send your prompts, less any secrets, and the ends of the replies? [y/N]"
    return sys.stdin.isatty() and (output.ask(question) or "").lower() in ("y", "yes")


def _hear(shares: list[Share]) -> int:
    total = sum(len(share.pieces) for share in shares)
    heard = 0

    def advance(prompts: int) -> None:
        nonlocal heard
        heard += prompts
        bar = ("█" * (_BAR_CELLS * heard // total)).ljust(_BAR_CELLS, "░")
        ending = "\r" if sys.stderr.isatty() and heard < total else "\n"
        print(f"{bar} {heard:,}/{total:,} prompts", end=ending, file=sys.stderr, flush=True)

    run = models.Run(tell=output.tell, is_capped=False, on_progress=advance)
    for share in shares:
        if share.model:
            share.model.tell_first(run)
    advance(0)
    try:
        history_reading.hear(run, shares)
    except KeyboardInterrupt:
        output.tell("\nStopped. `cuecard learn` goes on from here.")
        raise
    for problem in unique([*run.waiting, *map(str, run.errors)]):
        output.tell(f"\ncuecard: {problem}. Nothing is lost: `cuecard learn` goes on from here.")
    return int(bool(run.errors or run.waiting))


def _take_answer(path: str, project: Project, tags: list[str] | None) -> int:
    if reason := schedule.why_waiting():
        raise models.Waiting(reason)
    if path == "-":
        answer = files.decode_typed(sys.stdin.buffer.read(), "standard input")
    else:
        answer = files.read_typed(path)
    output.say(history_reading.take_from_agent(answer))
    if left := history_reading.stored(tags):
        command = "learn --ask-agent --yes" + ("" if tags else " --all-projects")
        output.say(f"{count(len(left), 'prompt')} left: run `{command}` again.")
    else:
        _present(project, is_all=not tags)
    return 0
