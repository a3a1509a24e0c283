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
from cuecard.worker import importing, intake, lanes


def sync(args: Namespace) -> int:
    """Succeed when everything was tried: what the network refused is still queued."""
    problems = lanes.run_now(output.tell)
    for _, problem in problems:
        output.tell(f"cuecard: {problem}")
    if left := len(outbox.waiting()):
        output.say(f"{count(left, 'upload')} still waiting: `cuecard status` says why.")
    else:
        output.say("Done.")
    return int(any(stage == "capture" for stage, _ in problems))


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
