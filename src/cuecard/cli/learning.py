"""`sync`, `extract` and `consolidate`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard import hosts
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import as_str
from cuecard.base.text import count
from cuecard.chats import chat_files
from cuecard.chats.chat_files import Chat
from cuecard.cli import output
from cuecard.config import projects
from cuecard.config.settings import Settings
from cuecard.learn import cadence, schedule
from cuecard.learn.models import Run
from cuecard.remote import outbox
from cuecard.store import root
from cuecard.userdata.sync import exchange, link
from cuecard.worker import importing, intake, lanes, upkeep

_WHAT_LEAVES = """\
Sync is on. Use a private repository: what is sent is not encrypted.
Sent: notes, rules and guards; the ledger, with its quotes; pitfalls, with their commands and
errors; where recent chats stand, with their requests and endings; the ids of what you forgot.
Whole chats are sent only with the setting syncChats.
Never sent: keys, settings, trust, and localOnly or excluded projects."""


def sync(args: Namespace) -> int:
    """Succeed when everything was tried: what the network refused is still queued."""
    if args.remote == "off":
        link.turn_off()
        output.say("Sync is off. What was sent stays in the remote, until you delete its branches.")
        return 0
    if args.remote is not None:
        link.set_remote(args.remote)
        output.say(_WHAT_LEAVES)
    problems = lanes.run_now(output.tell)
    for _, problem in problems:
        output.tell(f"cuecard: {problem}")
    has_exchanged = _exchange()
    if left := len(outbox.waiting()):
        output.say(f"{count(left, 'upload')} still waiting: `cuecard status` says why.")
    elif has_exchanged:
        output.say("Done.")
    return int(not has_exchanged or any(stage == "capture" for stage, _ in problems))


def _exchange() -> bool:
    """Say whether all went well."""
    outcome = exchange.run(upkeep.oldest_kept(Settings()))
    if not outcome:
        return True
    for problem in outcome.problems:
        output.tell(f"cuecard: {problem}")
    if outcome.changed or not outcome.problems:
        others = count(outcome.machines, "other machine")
        output.say(f"Exchanged with {others}: {count(outcome.changed, 'note')} changed here.")
    if outcome.waiting:
        output.say(f"{count(outcome.waiting, 'conflicting version')} kept: run `cuecard review`.")
    return not outcome.problems


def extract(args: Namespace) -> int:
    root.prepare()
    if args.clear_stuck:
        output.say(f"Stale locks and flags cleared: {cadence.clear_stuck(Settings())}.")
        if not (args.session or args.transcript):
            return 0
    intake.drain()
    project = projects.find(args.cwd or os.getcwd())
    run = schedule.extract_now(project, _chosen(args), output.tell)
    return _report(run, "No chat has unlearned turns.")


def _chosen(args: Namespace) -> list[Chat]:
    session = args.session or ""
    if not (session or args.transcript):
        return []
    path = args.transcript
    for host in hosts.every():
        path = path or as_str(*host.transcripts.find(session))
    if path and (taken := _take(path, session, args.cwd)) and os.path.exists(taken.path):
        return [taken]
    if session and (stored := chat_files.find(session)):
        return stored
    raise CuecardError(
        "that chat has no turns to learn from: check the id, or give --transcript PATH"
    )


def _take(path: str, session: str, folder: str | None) -> Chat | None:
    workspace = os.path.abspath(folder) if folder else ""
    try:
        taken = importing.take(
            os.path.abspath(path), session=session, workspace=workspace, otherwise=os.getcwd()
        )
    except CuecardError as error:
        raise CuecardError(f"{path}: {error}") from error
    return taken.chat if taken else None


def consolidate(args: Namespace) -> int:
    return _report(
        schedule.consolidate_now(output.here(), output.tell),
        "Nothing is waiting to be consolidated.",
    )


def _report(run: Run, idle: str) -> int:
    if not (run.done or run.errors or run.waiting):
        output.say(idle)
    for line in run.done:
        output.say(line)
    for reason in dict.fromkeys(run.waiting):
        output.tell(f"cuecard: waiting: {reason}")
    for error in run.errors:
        output.tell(f"cuecard: {error}. Nothing is lost: run it again to retry.")
    return int(bool(run.errors or (run.waiting and not run.done)))
