"""Planning and making the changes to each host, and saying what was done."""

from __future__ import annotations

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Callable

from cuecard import hosts
from cuecard.base import paths
from cuecard.base.errors import CuecardError
from cuecard.base.text import count, unique
from cuecard.cli import output
from cuecard.hosts.host import Host
from cuecard.install.changes import Changes

_AGENT_FILES = (".md", ".mdc", "plugin.json")  # Too many to list one by one.


def named_hosts(args: Namespace) -> list[Host]:
    return [hosts.load(name) for name in unique(args.host or [])]


def plan_each(plan: Changes, wanted: list[Host], step: Callable[[Host], None]) -> list[Host]:
    """Plan each host's changes: all of them, or none. Return the hosts that have theirs."""
    planned = []
    for host in wanted:
        steps_before = list(plan.steps)
        receipt_before = dict(plan.receipt)
        edited_before = dict(plan.edited)
        try:
            step(host)
            plan.assign(host.label, steps_before)
            planned.append(host)
        except (CuecardError, OSError) as error:
            plan.steps = steps_before
            plan.edited = edited_before
            plan.receipt = receipt_before
            output.tell(
                f"cuecard: {host.label} is left as it is: {error}. Mend that, and run this again."
            )
    return planned


def carry_out(plan: Changes, *, dry_run: bool) -> list[str]:
    failed = try_steps(plan, dry_run=dry_run)
    if not plan.steps:
        output.say("Nothing to change.")
    for warning in plan.warnings:
        output.say(warning, label="warning:", style="warn")
    return failed


def try_steps(plan: Changes, *, dry_run: bool) -> list[str]:
    """Take the steps not yet tried. A failure stops only its owner's: return those owners."""
    label = "would" if dry_run else "done:"
    minor: Counter[str] = Counter()
    failed: list[str] = []
    for text, step in plan.steps[plan.tried :]:
        owner = plan.owners.get(text, "")
        if owner in failed:
            continue
        try:
            if not dry_run:
                step()
        except (CuecardError, OSError) as error:
            if not owner:
                raise
            failed.append(owner)
            output.tell(f"cuecard: {owner} is unfinished: {error}. Mend that, and run this again.")
            continue
        if text.endswith(_AGENT_FILES) and not dry_run:
            minor[text.split()[0]] += 1
        else:
            output.say(text.replace(paths.home(""), "~" + os.sep), label=label, style="good")
    for verb, number in minor.items():
        text = f"{verb} {count(number, 'file')} of skills, commands, rules or agents"
        output.say(text, label=label, style="good")
    plan.tried = len(plan.steps)
    return failed
