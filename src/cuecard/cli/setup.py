"""`install`, `uninstall` and `mcp-install`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from cuecard.cli import output
from cuecard.core import files, notices, paths, process, store
from cuecard.core.errors import CuecardError
from cuecard.core.settings import Settings
from cuecard.hosts import HOSTS, cursor
from cuecard.install import changes, mcp_files, neighbours, source, wiring
from cuecard.install.changes import Changes
from cuecard.learn import route
from cuecard.remote import account

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.base import Host

CODEX_TRUST = (
    "Codex skips hooks until you trust them: start codex, open /hooks, and approve Cuecard's."
)


def install(args: Namespace) -> int:
    if args.project:
        wiring.wire_project(plan := Changes(), output.here().root)
        _carry_out(plan, dry_run=args.dry_run)
        output.say(
            "Commit .cursor/hooks.json and .cursor/cuecard, and set SUPERMEMORY_API_KEY for the "
            "Cloud Agent."
        )
        return 0
    hosts = (
        [HOSTS[name] for name in dict.fromkeys(args.host)] if args.host else wiring.present_hosts()
    )
    if not hosts:
        raise CuecardError(
            "found none of Cursor, Claude Code, Grok and Codex: install one, or name it with --host"
        )
    plan, python = Changes.begin(), source.interpreter()
    bundle = wiring.place_bundle(plan, python, link=args.link)
    wired = [
        host for host in hosts if _try(plan, host, partial(wiring.wire, plan, host, python, bundle))
    ]
    if not wired:
        return 1
    plan.warnings += neighbours.rivals() + neighbours.doubles([host.NAME for host in wired])
    if not args.dry_run:
        plan.save_receipt()
    _carry_out(plan, dry_run=args.dry_run)
    if not args.dry_run:
        _next_steps(wired)
    return int(wired != hosts)


def _try(plan: Changes, host: Host, step: Callable[[], None]) -> bool:
    """Plan one host's changes: all of them, or none."""
    before, receipt = len(plan.steps), dict(plan.receipt)
    try:
        step()
    except CuecardError as error:
        plan.steps, plan.receipt = plan.steps[:before], receipt
        output.tell(
            f"cuecard: {host.LABEL} is left as it is: {error}. Mend that, and run this again."
        )
        return False
    return True


def _carry_out(plan: Changes, *, dry_run: bool) -> None:
    texts = [text for text, _ in plan.steps]
    for _, step in [] if dry_run else plan.steps:
        step()
    minor = [
        text for text in texts if text.endswith((".md", ".mdc", "plugin.json")) and not dry_run
    ]
    for text in (text for text in texts if text not in minor):
        output.say(
            text.replace(paths.home(""), "~" + os.sep),
            label="would" if dry_run else "done:",
            style="good",
        )
    if minor:
        output.say(
            f"{minor[0].split()[0]} {len(minor)} skills, commands, rules and agents",
            label="done:",
            style="good",
        )
    if not texts:
        output.say("Nothing to change.")
    for warning in plan.warnings:
        output.say(warning, label="warning:", style="warn")


def _next_steps(wired: list[Host]) -> None:
    settings = Settings()
    store.prepare()
    accounts = (
        {route.account_of(settings, host) for host in wired} - {""}
        if route.chosen(settings)
        else set()
    )
    for key, notice in map(route.notice, sorted(accounts)):
        if not notices.was_told(key):
            output.say(notice)
            notices.mark_told(key)
    output.say(
        f"Restart {', '.join(host.LABEL for host in wired)}, and chat as usual.", label="Next:"
    )
    if HOSTS["codex"] in wired:
        output.say(CODEX_TRUST)
    if not process.find_program("cuecard"):
        output.say(f"Add {paths.home('.local', 'bin')} to PATH to have the `cuecard` command.")
    output.say("`cuecard import` takes in your past chats; `cuecard doctor` checks everything.")


def uninstall(args: Namespace) -> int:
    if args.purge_data and not args.dry_run:
        _confirm_purge(asked=not args.yes)
    plan, hosts = Changes.begin(), [HOSTS[name] for name in dict.fromkeys(args.host or HOSTS)]
    unwired = [host for host in hosts if _try(plan, host, partial(wiring.unwire, plan, host))]
    is_last = unwired == hosts and all(host in unwired for host in wiring.wired_hosts())
    if is_last:
        wiring.remove_bundle(plan)
    if args.purge_data:
        plan.steps.append(
            (f"delete {paths.store()}", partial(files.remove_tree, os.path.realpath(paths.store())))
        )
    _carry_out(plan, dry_run=args.dry_run)
    if is_last and not args.dry_run:
        changes.remove_with_empty_folders(changes.receipt_path())
    remaining = [
        paths.store(),
        account.credentials_path(),
        *(h.wiring()[0] + changes.BACKUP for h in hosts),
    ]
    remaining += [h.wiring()[1] + changes.BACKUP for h in hosts]
    remaining += [folder for folder, name in neighbours.plugins().items() if name == "cuecard"]
    for path in filter(os.path.exists, remaining):
        output.say(path, label="remains:")
    return int(unwired != hosts)


def _confirm_purge(*, asked: bool) -> None:
    marks = ("cuecard.json", "MEMORY.md")
    is_store = any(os.path.exists(paths.store(mark)) for mark in marks) or not files.listing(
        paths.store()
    )
    if not is_store or os.path.realpath(paths.store()) in paths.upwards(
        os.path.realpath(paths.home())
    ):
        raise CuecardError(
            f"{paths.store()} holds more than Cuecard's memory, so it is not deleted"
        )
    if asked:
        output.tell(f"Delete every note and chat in {paths.store()}? This cannot be undone. [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CuecardError("not confirmed, so nothing was changed")


def mcp_install(args: Namespace) -> None:
    plan, entry = Changes(), wiring.mcp_entry(source.interpreter(), source.bundle())
    mcp_files.add(plan, cursor.wiring()[1], entry, replace=True)
    _carry_out(plan, dry_run=False)
