"""`install`, `uninstall` and `mcp-install`."""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from functools import partial

from cuecard import hosts
from cuecard.base import files, paths, process
from cuecard.base.errors import CuecardError
from cuecard.base.text import count, unique
from cuecard.base.version import VERSION
from cuecard.cli import commands, learn, output
from cuecard.config.settings import Settings, global_path
from cuecard.hosts.host import Host
from cuecard.install import cache, changes, neighbours, repository, source, wiring
from cuecard.install.changes import Changes
from cuecard.learn import readers
from cuecard.remote import accounts
from cuecard.store import layout, notices, root
from cuecard.userdata import forget

_AGENT_FILES = (".md", ".mdc", "plugin.json")  # Too many to list one by one.


def _named_hosts(args: Namespace) -> list[Host]:
    return [hosts.load(name) for name in unique(args.host or [])]


def install(args: Namespace) -> int:
    if args.project and args.host:
        return _wire_repository(_named_hosts(args), dry_run=args.dry_run)
    if args.project:
        _install_in_project(dry_run=args.dry_run)
        return 0
    wanted = _named_hosts(args) or wiring.present_hosts()
    if not wanted:
        raise CuecardError(f"found none of {hosts.labels()}: install one, or name it with --host")
    _say_version(may_downgrade=args.downgrade)
    plan = Changes.begin()
    wiring.place_bundle(plan, link=args.link)
    wired = _plan_each(plan, wanted, partial(wiring.wire, plan, has_key=_has_key()))
    if not wired:
        return 1
    plan.warnings += neighbours.rivals() + neighbours.doubles(wired) + neighbours.hazards(wired)
    if not args.dry_run:
        plan.save_receipt()
    failed = _carry_out(plan, dry_run=args.dry_run)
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
    _plan_each(plan, wired, partial(wiring.follow_key, plan, has_key=_has_key()))
    if not plan.steps:
        return
    plan.save_receipt()
    failed = _carry_out(plan, dry_run=False)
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
    _carry_out(plan, dry_run=dry_run)
    output.say(
        "Commit .cursor/hooks.json and .cursor/cuecard, and set SUPERMEMORY_API_KEY for the "
        "Cloud Agent."
    )


def _wire_repository(wanted: list[Host], *, dry_run: bool) -> int:
    checkout = output.here().root
    repository.require_fit(checkout)
    plan = Changes()
    repository.place_bundle(plan, checkout)
    wired = _plan_each(plan, wanted, lambda host: repository.wire(plan, checkout, host))
    if not wired:
        return 1
    failed = _carry_out(plan, dry_run=dry_run)
    wired = [host for host in wired if host.label not in failed]
    if wired and not dry_run:
        output.say(f"Commit those files. A clone then runs {repository.FOLDER} with its python3.")
        for approval in unique(host.hook_approval for host in wired):
            output.say(approval)
    return int(wired != wanted)


def _plan_each(plan: Changes, wanted: list[Host], step: Callable[[Host], None]) -> list[Host]:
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


def _carry_out(plan: Changes, *, dry_run: bool) -> list[str]:
    failed = _try_steps(plan, dry_run=dry_run)
    if not plan.steps:
        output.say("Nothing to change.")
    for warning in plan.warnings:
        output.say(warning, label="warning:", style="warn")
    return failed


def _try_steps(plan: Changes, *, dry_run: bool) -> list[str]:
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
            learn.run(commands.parser().parse_args(["learn"]))


def _is_in_users_project() -> bool:
    """The clone that Cuecard is being installed from has no chats to learn from."""
    checkout = output.here().root
    own_bundle = os.path.realpath(os.path.join(checkout, "dist", "cuecard.pyz"))
    is_our_clone = own_bundle == os.path.realpath(process.running_bundle())
    return os.path.exists(os.path.join(checkout, ".git")) and not is_our_clone


def uninstall(args: Namespace) -> int:
    if args.project:
        if args.purge_data:
            raise CuecardError("--project does not go with --purge-data")
        plan = Changes()
        checkout = output.here().root
        repository.require_outside_home(checkout)
        repository.unwire(plan, checkout, _named_hosts(args) or hosts.every())
        _carry_out(plan, dry_run=args.dry_run)
        return 0
    if args.purge_data and not args.dry_run:
        _confirm_purge(ask=not args.yes)
    plan = Changes.begin()
    wanted = _named_hosts(args) or hosts.every()
    unwired = _plan_each(plan, wanted, lambda host: wiring.unwire(plan, host))
    # A host that still has our entries needs its skills and the bundle.
    failed = _try_steps(plan, dry_run=args.dry_run)
    unwired = [host for host in unwired if host.label not in failed]
    wiring.remove_own_files(plan, unwired)
    is_last = unwired == wanted and all(host in unwired for host in wiring.wired_hosts())
    if is_last:
        wiring.remove_bundle(plan)
    if args.purge_data:
        delete = partial(files.remove_tree, os.path.realpath(layout.root()))
        plan.steps.append((f"delete {layout.root()}", delete))
    unpacked = cache.folder()
    if is_last and os.path.isabs(unpacked) and os.path.isdir(unpacked):
        plan.steps.append((f"remove {unpacked}", partial(cache.remove, unpacked)))
    # Listed first, as this loads code from the cache.
    remaining = [
        layout.root(),
        global_path(),
        accounts.credentials_path(),
        *neighbours.our_copies(),
    ]
    for host in wanted:
        remaining += [path + changes.BACKUP for path in wiring.shared_files(host)]
    _carry_out(plan, dry_run=args.dry_run)
    if is_last and not args.dry_run:
        changes.remove_with_empty_folders(changes.receipt_path())
    for path in filter(os.path.exists, [*remaining, unpacked]):
        output.say(path, label="remains:")
    return int(unwired != wanted)


def _confirm_purge(*, ask: bool) -> None:
    folder = layout.root()
    has_marks = os.path.exists(layout.MARKER.path()) or os.path.exists(layout.NOTES.path())
    holds_home = os.path.realpath(folder) in paths.upwards(os.path.realpath(paths.home()))
    if holds_home or (files.listing(folder) and not has_marks):
        raise CuecardError(f"{folder} holds more than Cuecard's memory, so it is not deleted")
    for line in forget.sizes_of_all():
        output.tell(f"To be deleted, {line}")
    if ask:
        output.tell(f"Delete every note and chat in {folder}? This cannot be undone. [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CuecardError("not confirmed, so nothing was changed")


def mcp_install(args: Namespace) -> None:
    plan = Changes()
    wiring.add_server_alone(plan, hosts.load("cursor"))
    _carry_out(plan, dry_run=False)
