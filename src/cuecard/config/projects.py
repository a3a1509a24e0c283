"""Which project a folder belongs to. Git is asked once; hooks read the answer."""

from __future__ import annotations

import os

from cuecard.base import files, paths, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.model import GLOBAL, NOWHERE
from cuecard.store import layout


class Project(Record, unstored=("workspace", "root")):
    tag: str = NOWHERE
    name: str = "no project"
    base: str = ""  # The main checkout, which linked worktrees share.
    remote: str = ""
    workspace: str = ""  # The folder that is open.
    root: str = ""  # The top of that folder's checkout.
    config: str = ""  # Git's config file.
    stamp: str = ""  # Changes when that file does, and git must be asked again.

    @property
    def tags(self) -> list[str]:
        """The tag, then those that its checkouts had before their remote changed."""
        return [self.tag, *read_registry().former.get(self.tag, [])]

    @property
    def own_scopes(self) -> list[str]:
        if self.tag == NOWHERE:
            return []
        return [*self.tags, name_scope(self.name), name_scope(paths.last_part(self.base))]

    @property
    def scopes(self) -> list[str]:
        """The scopes whose notes this project sees."""
        return [GLOBAL, *self.own_scopes]

    @property
    def branch(self) -> str:
        if not self.root:
            return ""
        folder = os.path.join(self.root, ".git")
        if os.path.isfile(folder):  # A linked worktree's says "gitdir: PATH".
            folder = os.path.join(self.root, files.read_text(folder).partition(":")[2].strip())
        head = files.read_text(os.path.join(folder, "HEAD"))
        return head.partition("refs/heads/")[2].strip()

    def matches(self, patterns: list[str]) -> bool:
        """Say whether a pattern names this project's folder or remote."""
        return bool(self.workspace) and any(map(self._matches, patterns))

    def _matches(self, pattern: str) -> bool:
        if pattern.startswith(("/", "~", "*")) or paths.is_windows_path(pattern):
            folder = pattern if pattern[0] == "*" else paths.normalise(pattern)
            forms = [folder, os.path.realpath(folder)]
            values = [self.workspace, self.base, os.path.realpath(self.workspace), self.remote]
        else:
            from cuecard.config.tags import normalise_remote

            forms = [pattern.removesuffix(".git"), normalise_remote(pattern, "/")]
            values = [self.remote, self.remote.partition("/")[2]]
        return any(paths.matches(form, value) for form in forms for value in values if value)


class Checkout(Record):
    tag: str = NOWHERE
    name: str = ""
    remote: str = ""
    birth: list[str] = []  # Tells it from another that was later cloned to the same path.


class Registry(Record):
    checkouts: dict[str, Checkout] = {}  # By folder.
    former: dict[str, list[str]] = {}  # The tags that a project had before, by its tag now.


def name_scope(name: str) -> str:
    """Return the scope of notes that name their project but no folder that exists."""
    return "name:" + name.lower()


def read_registry() -> Registry:
    return record_files.read(Registry, layout.PROJECTS.path())


def known() -> dict[str, Project]:
    """Return every project seen so far, by tag."""
    found = {}
    for base, checkout in read_registry().checkouts.items():
        found[checkout.tag] = Project(
            tag=checkout.tag,
            name=checkout.name,
            remote=checkout.remote,
            base=base,
            workspace=base,
            root=base,
        )
    return found


def find(workspace: str) -> Project:
    if not workspace:
        return Project()
    workspace = paths.normalise(workspace)
    isolate = os.environ.get("SUPERMEMORY_ISOLATE_WORKTREES") == "true"
    root = paths.checkout_root(workspace) or workspace
    cache = layout.PROJECT_CACHE.path(sha(f"{workspace}\n{isolate}", 32) + ".json")
    project = record_files.read(Project, cache)
    if project.tag in ("", NOWHERE) or project.stamp != _stamp(root, project.config):
        from cuecard.config import identity

        project = identity.of_folder(workspace, root, isolate=isolate)
        project.stamp = _stamp(root, project.config)
        try:
            if os.path.isdir(layout.STATE.path()):
                identity.register(project, inherit=not isolate)
                record_files.write(cache, project)
        except OSError:
            pass  # A store that cannot be written can still be read.
    project.workspace = workspace
    project.root = root
    return project


def _stamp(root: str, config: str) -> str:
    return f"{root} {files.stamp(config or os.path.join(root, '.git'))}"
