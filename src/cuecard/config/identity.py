"""Asking git what a folder is, and keeping the register of checkouts."""

from __future__ import annotations

import os

from cuecard.base import files, git, record_files
from cuecard.base.text import unique
from cuecard.config import projects, tags
from cuecard.config.projects import Checkout, Project
from cuecard.store import layout, locks


def of_folder(workspace: str, root: str, *, isolate: bool) -> Project:
    common = git.ask(root, "rev-parse", "--git-common-dir")
    config = os.path.join(root, common or ".git", "config")
    if common:
        base = tags.base_path(workspace, isolate=isolate)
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
        if before and before.tag != now.tag and before.birth in (now.birth, [inode, ""]):
            former = registry.former
            inherited = [*former.get(now.tag, []), before.tag, *former.get(before.tag, [])]
            former[now.tag] = [tag for tag in unique(inherited) if tag != now.tag]
        registry.checkouts[project.base] = now
        record_files.write(layout.PROJECTS.path(), registry, durable=True)


def add_former(former: dict[str, list[str]]) -> None:
    """Take in another machine's former tags. Our own win."""
    with locks.Brief("projects"):
        registry = projects.read_registry()
        registry.former = {**former, **registry.former}
        record_files.write(layout.PROJECTS.path(), registry, durable=True)
