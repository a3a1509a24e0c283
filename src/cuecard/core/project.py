"""Which project a folder belongs to. Git is asked once; hooks read the answer."""

from __future__ import annotations

import os

from cuecard.core import files, locks, paths
from cuecard.core.digest import sha
from cuecard.core.jsontext import as_dict, strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.core.jsontext import Json

GLOBAL = "global"
# The scope of chats held with no folder open. Nothing is recalled from it.
NOWHERE = "no_project"


class Project:
    def __init__(self, workspace: str, facts: Json) -> None:
        self.workspace = workspace
        self.tag: str = facts.get("tag", NOWHERE)
        self.name: str = facts.get("name", "no project")
        self.base: str = facts.get("base", "")
        self.remote: str = facts.get("remote", "")
        self.root: str = facts.get("root", workspace)

    @property
    def tags(self) -> list[str]:
        """The tag, then those that its checkouts had before their remote changed."""
        former = as_dict(files.read_state(registry_path()).get("former"))
        return [self.tag, *strings(former.get(self.tag))]

    @property
    def scopes(self) -> list[str]:
        """The scopes whose notes this project sees."""
        if self.tag == NOWHERE:
            return [GLOBAL]
        return [GLOBAL, *self.tags, name_scope(self.name), name_scope(paths.last_part(self.base))]

    @property
    def branch(self) -> str:
        folder = os.path.join(self.root, ".git")
        if os.path.isfile(folder):
            folder = os.path.join(self.root, files.read_text(folder).partition(":")[2].strip())
        head = files.read_text(os.path.join(folder, "HEAD")) if self.root else ""
        return head.partition("refs/heads/")[2].strip()

    def matches(self, patterns: list[str]) -> bool:
        """Say whether a pattern names this project's folder or remote."""
        if not patterns or not self.workspace:
            return False
        from cuecard.core.tags import normalise_remote

        places = [self.workspace, self.base, os.path.realpath(self.workspace)]
        for pattern in patterns:
            if pattern.startswith(("/", "~", "*")) or paths.is_windows_path(pattern):
                folder = pattern if pattern[0] == "*" else paths.normalise(pattern)
                forms, values = [folder, os.path.realpath(folder)], [*places, self.remote]
            else:
                forms = [pattern.removesuffix(".git"), normalise_remote(pattern, "/")]
                values = [self.remote, self.remote.partition("/")[2]]
            if any(paths.matches(form, value) for form in forms for value in values if value):
                return True
        return False


def name_scope(name: str) -> str:
    """Return the scope of notes that name their project but no folder that exists."""
    return "name:" + name.lower()


def registry_path() -> str:
    return paths.store("journal", "projects.json")


def known() -> dict[str, Project]:
    """Return every project seen so far, by tag."""
    checkouts = as_dict(files.read_state(registry_path()).get("checkouts"))
    found = [Project(base, {**as_dict(facts), "base": base}) for base, facts in checkouts.items()]
    return {project.tag: project for project in found}


def find(workspace: str) -> Project:
    if not workspace:
        return Project("", {})
    workspace = paths.normalise(workspace)
    isolate = os.environ.get("SUPERMEMORY_ISOLATE_WORKTREES") == "true"
    roots = (f for f in paths.upwards(workspace) if os.path.exists(os.path.join(f, ".git")))
    root = next(roots, workspace)
    cache = paths.state("projects", sha(f"{workspace}\n{isolate}", 32) + ".json")
    facts = files.read_state(cache, tag="", name="", base="", remote="", config="")
    if not facts["tag"] or facts.get("stamp") != _stamp(root, facts["config"]):
        facts = _identify(workspace, root, isolate=isolate)
        try:
            if os.path.isdir(paths.state()):
                _register(facts, inherit=not isolate)
                files.write_state(cache, facts)
        except OSError:
            pass  # A store that cannot be written can still be read.
    return Project(workspace, {**facts, "root": root})


def _stamp(root: str, config: str) -> str:
    return f"{root} {files.stamp(config or os.path.join(root, '.git'))}"


def _identify(workspace: str, root: str, *, isolate: bool) -> Json:
    from cuecard.core import git, tags

    common = git.ask(root, "rev-parse", "--git-common-dir")
    base = tags.base_path(workspace, isolate=isolate) if common else root
    config = os.path.join(root, common or ".git", "config")
    remote = git.ask(base, "remote", "get-url", "origin") if common else _written_origin(config)
    return {
        "tag": tags.generate(remote or "", base, isolate=isolate),
        "name": tags.project_name(remote or "", base).split("?")[0],
        "base": base,
        "remote": tags.normalise_remote(remote, base).rpartition("@")[2] if remote else "",
        "config": config,
        "stamp": _stamp(root, config),
    }


def _written_origin(config: str) -> str:
    """Read the remote where git itself is missing, so that the project stays the same."""
    section = files.read_text(config).partition('[remote "origin"]')[2].partition("\n[")[0]
    pairs = (line.partition("=") for line in section.split("\n"))
    return next((value.strip() for key, _, value in pairs if key.strip() == "url"), "")


def _birth(facts: Json) -> list[str]:
    """Tell this checkout from another that was later cloned to the same path."""
    created = files.stamp(os.path.join(os.path.dirname(facts["config"]), "description"))
    return [files.stamp(facts["base"]).partition(":")[0], created]


def _register(facts: Json, *, inherit: bool) -> None:
    with locks.Brief("projects"):
        registry = files.read_state(registry_path(), checkouts={}, former={})
        before = as_dict(registry["checkouts"].get(facts["base"]))
        old, new, birth = before.get("tag"), facts["tag"], _birth(facts)
        entry = {"tag": new, "name": facts["name"], "remote": facts["remote"], "birth": birth}
        if entry == before or (before and not inherit):
            return
        if old and old != new and before.get("birth") in (birth, [birth[0], ""]):
            former = registry["former"]
            inherited = [*strings(former.get(new)), old, *strings(former.get(old))]
            former[new] = [tag for tag in dict.fromkeys(inherited) if tag != new]
        registry["checkouts"][facts["base"]] = entry
        files.write_state(registry_path(), registry, durable=True)
