"""`uninstall`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from functools import partial

from cuecard import hosts
from cuecard.base import files, paths
from cuecard.base.errors import CuecardError
from cuecard.base.text import unique
from cuecard.cli import applying, output
from cuecard.config.settings import global_path
from cuecard.install import cache, changes, neighbours, repository, wiring
from cuecard.install.changes import Changes
from cuecard.remote import accounts
from cuecard.store import layout
from cuecard.userdata import forget


def run(args: Namespace) -> int:
    if args.project:
        if args.purge_data:
            raise CuecardError("--project does not go with --purge-data")
        plan = Changes()
        checkout = output.here().root
        repository.require_outside_home(checkout)
        repository.unwire(plan, checkout, applying.named_hosts(args) or hosts.every())
        applying.carry_out(plan, dry_run=args.dry_run)
        return 0
    if args.purge_data and not args.dry_run:
        _confirm_purge(ask=not args.yes)
    plan = Changes.begin()
    wanted = applying.named_hosts(args) or hosts.every()
    unwired = applying.plan_each(plan, wanted, lambda host: wiring.unwire(plan, host))
    # A host that still has our entries needs its skills and the bundle.
    failed = applying.try_steps(plan, dry_run=args.dry_run)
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
        remaining += files.listing(host.folder(), changes.BACKUP)  # Also of its rules for tools.
    applying.carry_out(plan, dry_run=args.dry_run)
    if is_last and not args.dry_run:
        changes.remove_with_empty_folders(changes.receipt_path())
    for path in filter(os.path.exists, unique([*remaining, unpacked])):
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
