"""`sync`, `extract` and `consolidate`."""

from __future__ import annotations

import os
from argparse import Namespace

from cuecard import worker
from cuecard.cli import output
from cuecard.core import project, store
from cuecard.core.errors import CuecardError
from cuecard.core.settings import Settings
from cuecard.core.text import count
from cuecard.hosts import HOSTS, transcript
from cuecard.learn import cadence, schedule
from cuecard.learn.models import Run
from cuecard.memory import chats, evidence
from cuecard.remote import outbox
from cuecard.work import importing, intake


def sync(args: Namespace) -> int:
    """Succeed when everything was tried: what the network refused is still queued."""
    problems = worker.run_now(output.tell)
    for _, problem in problems:
        output.tell(f"cuecard: {problem}")
    left = len(outbox.waiting())
    output.say(
        f"{count(left, 'upload')} still waiting: `cuecard status` says why." if left else "Done."
    )
    return int(any(stage == "capture" for stage, _ in problems))


def extract(args: Namespace) -> int:
    store.prepare()
    if args.clear_stuck:
        output.say(f"Stale locks and flags cleared: {cadence.clear_stuck(Settings())}.")
        if not (args.session or args.transcript):
            return 0
    intake.drain()
    place = project.find(args.cwd) if args.cwd else output.here()
    return _report(
        schedule.extract_now(place, _chosen(args), output.tell), "No chat has unlearned turns."
    )


def _chosen(args: Namespace) -> list[chats.Chat]:
    session, workspace = args.session or "", os.path.abspath(args.cwd) if args.cwd else ""
    found = [path for host in HOSTS.values() if session for path in transcript.find(host, session)]
    stored = []
    for path in [args.transcript] if args.transcript else found[:1]:
        try:
            taken = importing.take(
                os.path.abspath(path), session=session, workspace=workspace, otherwise=os.getcwd()
            )
        except CuecardError as error:
            raise CuecardError(f"{path}: {error}") from error
        stored += [taken[0]] if taken and os.path.exists(taken[0].path) else []
    stored = stored or (evidence.find_chats(session) if session else [])
    if not stored and (session or args.transcript):
        raise CuecardError(
            "that chat has no turns to learn from: check the id, or give --transcript PATH"
        )
    return stored


def consolidate(args: Namespace) -> int:
    return _report(
        schedule.consolidate_now(output.here(), output.tell),
        "Nothing is waiting to be consolidated.",
    )


def _report(run: Run, idle: str) -> int:
    for line in run.done or [idle] * (not run.errors and not run.waiting):
        output.say(line)
    for reason in dict.fromkeys(run.waiting):
        output.tell(f"cuecard: waiting: {reason}")
    for error in run.errors:
        output.tell(f"cuecard: {error}. Nothing is lost: run it again to retry.")
    return int(bool(run.errors or (run.waiting and not run.done)))
