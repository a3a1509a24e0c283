"""`install` and `mcp-install`, and the wiring that follows a login."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from functools import partial

from cuecard import hosts
from cuecard.base import paths, process
from cuecard.base.errors import CuecardError
from cuecard.base.text import unique
from cuecard.base.version import VERSION
from cuecard.cli import applying, learn, output, parsing
from cuecard.config.settings import Settings
from cuecard.hosts.host import Host
from cuecard.install import neighbours, repository, source, wiring
from cuecard.install.changes import Changes
from cuecard.learn import readers
from cuecard.remote import accounts
from cuecard.store import notices, root


def install(args: Namespace) -> int:
    if args.project and args.host:
        return _wire_repository(applying.named_hosts(args), dry_run=args.dry_run)
    if args.project:
        _install_in_project(dry_run=args.dry_run)
        return 0
    wanted = applying.named_hosts(args) or wiring.present_hosts()
    if not wanted:
        raise CuecardError(f"found none of {hosts.labels()}: install one, or name it with --host")
    _say_version(may_downgrade=args.downgrade)
    plan = Changes.begin()
    wiring.place_bundle(plan, link=args.link)
    wired = applying.plan_each(plan, wanted, partial(wiring.wire, plan, has_key=_has_key()))
    if not wired:
        return 1
    plan.warnings += neighbours.rivals() + neighbours.doubles(wired) + neighbours.hazards(wired)
    if not args.dry_run:
        plan.save_receipt()
    failed = applying.carry_out(plan, dry_run=args.dry_run)
    wired = [host for host in wired if host.label not in failed]
    if wired and not args.dry_run:
        _next_steps(wired)
    return int(wired != wanted)


def _has_key() -> bool:
    return accounts.has_key(Settings(output.here().workspace))


def follow_key() -> None:
    """After a login or a logout, bring the hosts that are wired into line."""
    wired = wiring.wired_hosts()
    if not wired:
        return
    # Our hooks and commands might not suit another build, and a login is no time to replace it.
    if not wiring.is_this_build_installed():
        output.say("Another build is installed: run `cuecard install` to update your agents.")
        return
    plan = Changes.begin()
    applying.plan_each(plan, wired, partial(wiring.follow_key, plan, has_key=_has_key()))
    if not plan.steps:
        return
    plan.save_receipt()
    failed = applying.carry_out(plan, dry_run=False)
    finished = [label for label in plan.owners.values() if label not in failed]
    if changed := [host for host in wired if host.label in finished]:
        output.say(f"Restart {', '.join(host.label for host in changed)}.", label="Next:")
    for approval in unique(host.hook_approval for host in changed):
        output.say(approval)


def _say_version(*, may_downgrade: bool) -> None:
    installed = source.version_of(source.home("dist", "cuecard.pyz"))
    if _numbers(installed) > _numbers(VERSION) and not may_downgrade:
        raise CuecardError(
            f"{installed} is installed, and this is {VERSION}: add --downgrade to go back to it"
        )
    replaced = f", in place of {installed}" if installed not in ("", VERSION) else ""
    output.say(f"Cuecard {VERSION}{replaced}")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _install_in_project(*, dry_run: bool) -> None:
    plan = Changes()
    repository.wire_cloud_agents(plan, output.here().root)
    applying.carry_out(plan, dry_run=dry_run)
    output.say(
        "Commit .cursor/hooks.json and .cursor/cuecard, and set SUPERMEMORY_API_KEY for the "
        "Cloud Agent."
    )


def _wire_repository(wanted: list[Host], *, dry_run: bool) -> int:
    checkout = output.here().root
    repository.require_fit(checkout)
    plan = Changes()
    repository.place_bundle(plan, checkout)
    wired = applying.plan_each(plan, wanted, lambda host: repository.wire(plan, checkout, host))
    if not wired:
        return 1
    failed = applying.carry_out(plan, dry_run=dry_run)
    wired = [host for host in wired if host.label not in failed]
    if wired and not dry_run:
        output.say(f"Commit those files. A clone then runs {repository.FOLDER} with its python3.")
        for approval in unique(host.hook_approval for host in wired):
            output.say(approval)
    return int(wired != wanted)


def _tell_of_learning(wired: list[Host]) -> None:
    settings = Settings()
    if not readers.chosen(settings):
        return
    for account in sorted(unique(readers.account_of(settings, host) for host in wired)):
        key, notice = readers.notice(account)
        if not notices.was_told(key):
            output.say(notice)
            notices.mark_told(key)


def _next_steps(wired: list[Host]) -> None:
    root.prepare()
    _tell_of_learning(wired)
    output.say(
        f"Restart {', '.join(host.label for host in wired)}, and chat as usual.", label="Next:"
    )
    for approval in unique(host.hook_approval for host in wired):
        output.say(approval)
    if not process.find_program("cuecard"):
        output.say(f"Add {paths.home('.local', 'bin')} to PATH to have the `cuecard` command.")
    output.say("`cuecard doctor` checks everything.")
    output.say("`cuecard learn`, in a project, finds what you keep telling your agents there.")
    if not _has_key():
        output.say("`cuecard login` connects a Supermemory account. Local memory needs none.")
    if _is_in_users_project() and sys.stdin.isatty() and sys.stdout.isatty():
        answer = output.ask(f"Do that for {output.here().name} now? It asks before sending. [y/N]")
        if (answer or "").lower() in ("y", "yes"):
            learn.run(parsing.parser().parse_args(["learn"]))


def _is_in_users_project() -> bool:
    """The clone that Cuecard is being installed from has no chats to learn from."""
    checkout = output.here().root
    own_bundle = os.path.realpath(os.path.join(checkout, "dist", "cuecard.pyz"))
    is_our_clone = own_bundle == os.path.realpath(process.running_bundle())
    return os.path.exists(os.path.join(checkout, ".git")) and not is_our_clone


def mcp_install(args: Namespace) -> None:
    plan = Changes()
    wiring.add_server_alone(plan, hosts.load("cursor"))
    applying.carry_out(plan, dry_run=False)
