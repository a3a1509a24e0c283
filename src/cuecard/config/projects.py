"""Which project a folder belongs to. Git is asked once; hooks read the answer."""

from __future__ import annotations

import os

from cuecard.base import files, paths, record_files
from cuecard.base.digest import sha
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.model.scopes import GLOBAL, NOWHERE
from cuecard.store import layout

_NAME = "name:"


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
        return self._tags_in(read_registry())

    def _tags_in(self, registry: Registry) -> list[str]:
        in_use = {checkout.tag for checkout in registry.checkouts.values()}
        former = [tag for tag in registry.former.get(self.tag, []) if tag not in in_use]
        adopted = [tag for tag in registry.adopted.get(self.tag, []) if not tag.startswith(_NAME)]
        return unique([self.tag, *former, *adopted])

    @property
    def names(self) -> list[str]:
        return unique([self.name.lower(), paths.last_part(self.base).lower()])

    @property
    def own_scopes(self) -> list[str]:
        if self.tag == NOWHERE:
            return []
        registry = read_registry()
        tags = self._tags_in(registry)
        # A name that two projects share means neither, until one of them adopts it.
        others = [one for one in known(registry).values() if one.tag not in tags]
        taken = {
            name for one in others if set(one.names) & set(self.names) for name in one.live_names
        }
        named = [name_scope(name) for name in self.names if name not in taken]
        return unique([*tags, *named, *registry.adopted.get(self.tag, [])])

    @property
    def unshared_scopes(self) -> list[str]:
        """Its own scopes, less those that it adopted and another project still uses."""
        registry = read_registry()
        in_use = {one.tag for base, one in registry.checkouts.items() if os.path.isdir(base)}
        others = [one for one in known(registry).values() if one.tag in in_use - {self.tag}]
        adopted = registry.adopted.get(self.tag, [])
        shared = {scope for one in others for scope in one.own_scopes if scope in adopted}
        return [scope for scope in self.own_scopes if scope not in shared]

    @property
    def live_names(self) -> list[str]:
        return self.names if os.path.isdir(self.base) else []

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
        pattern = os.path.expandvars(pattern) if "$" in pattern or "%" in pattern else pattern
        if pattern.startswith(("/", "~", "*")) or paths.is_windows_path(pattern):
            folder = pattern if pattern[0] == "*" else paths.normalise(pattern)
            forms = [folder, os.path.realpath(folder)]
            values = [self.workspace, self.base, os.path.realpath(self.workspace), self.remote]
        else:
            from cuecard.config.tags import normalise_remote

            forms = [pattern.removesuffix(".git"), normalise_remote(pattern, "/"), f"*/{pattern}"]
            values = [self.remote, self.remote.partition("/")[2], self.workspace, self.base]
        return any(paths.matches(form, value) for form in forms for value in values if value)


class Checkout(Record):
    tag: str = NOWHERE
    name: str = ""
    remote: str = ""
    birth: list[str] = []  # Tells it from another that was later cloned to the same path.


class Registry(Record):
    checkouts: dict[str, Checkout] = {}  # By folder.
    former: dict[str, list[str]] = {}  # The tags that a project had before, by its tag now.
    adopted: dict[str, list[str]] = {}  # The tags and names that the user has given it.
    adopted_at: dict[str, dict[str, str]] = {}  # When it was given each, for `undo`.


def name_scope(name: str) -> str:
    """Return the scope of notes that name their project but no folder that exists."""
    return _NAME + name.lower()


def read_registry() -> Registry:
    return record_files.read(Registry, layout.PROJECTS.path())


def known(registry: Registry | None = None) -> dict[str, Project]:
    """Return every project seen so far, by tag."""
    found = {}
    for base, checkout in (registry or read_registry()).checkouts.items():
        found[checkout.tag] = Project(
            tag=checkout.tag,
            name=checkout.name,
            remote=checkout.remote,
            base=base,
            workspace=base,
            root=base,
        )
    return found


def superseded() -> set[str]:
    """Return the tags that checkouts had before their remote changed, and none has now."""
    registry = read_registry()
    return {tag for tags in registry.former.values() for tag in tags} - known(registry).keys()


def find(workspace: str) -> Project:
    if not workspace:
        return Project()
    workspace = paths.normalise(workspace)
    isolate = os.environ.get("SUPERMEMORY_ISOLATE_WORKTREES") == "true"
    root = paths.checkout_root(workspace)
    # A home folder may be a repository of dotfiles. The folders in it are no part of that.
    if not root or root in [*paths.upwards(paths.home()), os.path.realpath(paths.home())]:
        root = workspace
    cache = layout.PROJECT_CACHE.path(sha(f"{workspace}\n{isolate}", 32) + ".json")
    project = record_files.read(Project, cache)
    if project.tag in ("", NOWHERE) or project.stamp != _stamp(root, project.config):
        from cuecard.config import identity

        # A folder that is gone, such as a removed worktree, belongs to the checkout around it.
        asked_in = workspace if os.path.isdir(workspace) else root
        project = identity.of_folder(asked_in, root, isolate=isolate)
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
