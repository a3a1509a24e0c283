"""Asking git what a folder is, and keeping the register of checkouts."""

from __future__ import annotations

import os

from cuecard.base import clock, files, git, paths, record_files
from cuecard.base.text import unique
from cuecard.config import projects, tags
from cuecard.config.projects import Checkout, Project, Registry
from cuecard.store import layout, locks


def of_folder(workspace: str, root: str, *, isolate: bool) -> Project:
    is_checkout = os.path.exists(os.path.join(root, ".git")) or not paths.checkout_root(root)
    common = tags.common_folder(root) if is_checkout else None
    config = os.path.join(root, common or ".git", "config")
    if common:
        seen_from_here = common if workspace == root else tags.common_folder(workspace)
        base = tags.base_path(workspace, None if isolate else seen_from_here)
        remote = git.ask(base, "remote", "get-url", "origin") or ""
    else:
        base = root
        remote = _written_origin(config)
    project = Project(
        tag=tags.generate(remote, base, isolate=isolate),
        name=tags.project_name(remote, base).split("?")[0],
        base=base,
        config=config,
    )
    if remote:
        project.remote = tags.normalise_remote(remote, base).rpartition("@")[2]
    return project


def _written_origin(config: str) -> str:
    """Read the remote where git itself is missing, so that the project stays the same."""
    section = files.read_text(config).partition('[remote "origin"]')[2].partition("\n[")[0]
    for line in section.split("\n"):
        key, _, value = line.partition("=")
        if key.strip() == "url":
            return value.strip()
    return ""


def register(project: Project, *, inherit: bool) -> None:
    """Note a checkout. One whose remote has changed keeps the memory of its former tag."""
    inode = files.stamp(project.base).partition(":")[0]
    created = files.stamp(os.path.join(os.path.dirname(project.config), "description"))
    now = Checkout(
        tag=project.tag, name=project.name, remote=project.remote, birth=[inode, created]
    )
    with locks.Brief("projects"):
        registry = projects.read_registry()
        before = registry.checkouts.get(project.base)
        if before and (before == now or not inherit):
            return
        # With no time of creation, it was a plain folder before `git init`.
        is_same_checkout = before and before.birth in (now.birth, [inode, ""])
        former = registry.former
        if before and is_same_checkout and before.tag != now.tag and _leaves(project, registry):
            inherited = [*former.get(now.tag, []), before.tag, *former.get(before.tag, [])]
            former[now.tag] = [tag for tag in unique(inherited) if tag != now.tag]
        # The project that had this tag was a clone of this one, and no new name for it.
        registry.former = {
            tag: [old for old in olds if old != now.tag] for tag, olds in former.items()
        }
        registry.checkouts[project.base] = now
        record_files.write(layout.PROJECTS.path(), registry, durable=True)


def _leaves(project: Project, registry: Registry) -> bool:
    """Say whether a checkout is the last with its old tag, and strike off those that are gone."""
    old = registry.checkouts[project.base].tag
    for base, checkout in list(registry.checkouts.items()):
        if checkout.tag == old and base != project.base:
            if os.path.isdir(base) and of_folder(base, base, isolate=False).tag == old:
                return False
            del registry.checkouts[base]
    return True


def adopt(project: Project, scopes: list[str]) -> None:
    with locks.Brief("projects"):
        registry = projects.read_registry()
        before = registry.adopted.get(project.tag, [])
        new = [scope for scope in scopes if scope not in before]
        registry.adopted[project.tag] = unique(before + new)
        registry.adopted_at.setdefault(project.tag, {}).update(dict.fromkeys(new, clock.iso()))
        record_files.write(layout.PROJECTS.path(), registry, durable=True)


def give_back(project: Project, scopes: list[str]) -> None:
    with locks.Brief("projects"):
        registry = projects.read_registry()
        for scope in scopes:
            registry.adopted[project.tag].remove(scope)
            del registry.adopted_at[project.tag][scope]
        record_files.write(layout.PROJECTS.path(), registry, durable=True)


def add_former(other: Registry) -> None:
    """Take in another machine's former tags. Our own win."""
    with locks.Brief("projects"):
        registry = projects.read_registry()
        registry.former = {**other.former, **registry.former}
        registry.adopted = {**other.adopted, **registry.adopted}
        record_files.write(layout.PROJECTS.path(), registry, durable=True)
