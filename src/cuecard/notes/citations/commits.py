"""Which names a commit has. It takes three calls of git at most, however many they are."""

from __future__ import annotations

import re

from cuecard.base import git, jsontext
from cuecard.notes.citations.names import MANIFESTS, Name

# A changelog goes on naming what the code has lost.
_NOT_PROSE = [f":(exclude,icase)*.{suffix}" for suffix in ("md", "mdx", "mdc", "rst", "txt")]
_TARGETS = re.compile(r"^(\w[^:=#\n]*)::?(?![:=])", re.MULTILINE)
_RECIPE = re.compile(r"^(?:alias +|@)?([\w-]+)[^:\n]*:", re.MULTILINE)
_MANIFEST_PATHS = [f":(glob,icase)**/{name}" for name in (*MANIFESTS.values(), "*.mk")]


def having(folder: str, commit: str, names: list[Name]) -> set[str]:
    """Return the keys of those that it has."""
    kinds = {name.kind for name in names}
    found: dict[str, set[str]] = {}
    if kinds & set(MANIFESTS.values()):
        found = _scripts(folder, commit)
    if "file" in kinds:
        found["file"] = _files(folder, commit, [n.sought for n in names if n.kind == "file"])
    if "symbol" in kinds:
        found["symbol"] = _symbols(folder, commit, [n.sought for n in names if n.kind == "symbol"])
    return {name.key for name in names if name.sought in found.get(name.kind, ())}


def _files(folder: str, commit: str, wanted: list[str]) -> set[str]:
    """A name may be a folder's, or short for a deeper path."""
    listing = git.read(folder, "ls-tree", "-r", "-t", "-z", "--name-only", commit)
    ends = {name.rpartition("/")[2] for name in wanted}
    found: set[str] = set()
    for path in listing.split("\0"):
        parts = path.split("/")
        if parts[-1] in ends:
            found.update("/".join(parts[start:]) for start in range(len(parts)))
    return found


def _symbols(folder: str, commit: str, wanted: list[str]) -> set[str]:
    # One pattern, as git goes through the text once for each. They hold only letters, digits and _.
    pattern = "|".join(sorted(set(wanted)))
    return set(git.grep(folder, pattern, "-h", "-o", "-w", commit, "--", *_NOT_PROSE).split())


def _scripts(folder: str, commit: str) -> dict[str, set[str]]:
    texts: dict[str, list[str]] = {}
    for row in git.grep(folder, ".", "-z", commit, "--", *_MANIFEST_PATHS).split("\n"):
        path, _, line = row.partition("\0")
        texts.setdefault(path.removeprefix(f"{commit}:"), []).append(line)
    found: dict[str, set[str]] = {}
    for path, lines in texts.items():
        manifest = "makefile" if path.endswith(".mk") else path.rpartition("/")[2].lower()
        text = "\n".join(lines).removeprefix("\ufeff")
        found.setdefault(manifest, set()).update(_defined(manifest, text))
    return found


def _defined(manifest: str, text: str) -> list[str]:
    if manifest == "makefile":
        return " ".join(_TARGETS.findall(text)).split()
    if manifest == "justfile":
        return _RECIPE.findall(text)
    scripts = jsontext.object_in(text).get("scripts")
    return list(scripts) if isinstance(scripts, dict) else []
