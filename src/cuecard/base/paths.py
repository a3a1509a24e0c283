"""Where things live, and one spelling for each folder."""

from __future__ import annotations

import os

from cuecard.base.errors import CuecardError


def env(name: str) -> str:
    """Read a variable. Blank, or left unexpanded by the host, counts as unset."""
    value = os.environ.get(name, "").strip()
    return "" if "${" in value else value


def home(*parts: str) -> str:
    folder = os.path.expanduser("~")
    if not os.path.isabs(folder) or os.environ.get("HOME") == "":
        raise CuecardError("there is no home folder: set HOME")
    return os.path.join(folder, *parts)


def is_windows_path(path: str) -> bool:
    drive = path.removeprefix("/")
    return drive[:1].isalpha() and drive[1:3] in (":/", ":\\")


def normalise(path: str) -> str:
    """Spell a folder one way: `/c:/x`, `c:/x` and `C:\\x\\` are the same place."""
    if path.startswith("file://"):
        from urllib.parse import unquote

        path = unquote(path[len("file://") :])
    if is_windows_path(path):
        import ntpath

        path = ntpath.normpath(path.lstrip("/"))
        return path[0].upper() + path[1:]
    return os.path.abspath(os.path.expanduser(path))


def last_part(path: str) -> str:
    if is_windows_path(path):
        return path.rstrip("\\").rpartition("\\")[2]
    return os.path.basename(path)


def upwards(folder: str) -> list[str]:
    """List a folder and its parents."""
    if not os.path.isabs(folder):
        return []
    found = [folder]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def inside(root: str, folder: str, path: str) -> str:
    """Spell a path, which may be relative to `folder`, from `root`. Outside that, it is empty."""
    if not root:
        return ""
    file = located(folder, path)
    top = normalise(root)
    return _beneath(top, file) or _beneath(resolved(top), resolved(file))


def located(folder: str, path: str) -> str:
    """Spell in full a path that may be relative to `folder`."""
    if is_windows_path(path) or path.startswith(("file://", "~/")):
        return normalise(path)
    return normalise(os.path.join(normalise(folder), path))


def resolved(path: str) -> str:
    """Follow links. A Windows path means nothing to another system, and is left as it is."""
    return os.path.realpath(path) if os.path.isabs(path) else path


def _beneath(top: str, file: str) -> str:
    if is_windows_path(top):
        top = top.replace("\\", "/").rstrip("/")
        file = file.replace("\\", "/")
        is_beneath = file.lower().startswith(top.lower() + "/")
    else:
        is_beneath = file.startswith(top + "/")
    return file[len(top) + 1 :] if is_beneath else ""


def checkout_root(folder: str) -> str:
    """Return the nearest folder, from this one up, that has a `.git`."""
    for parent in upwards(folder):
        if os.path.exists(os.path.join(parent, ".git")):
            return parent
    return ""


def _comparable(path: str) -> str:
    if not path.isascii():
        import unicodedata

        path = unicodedata.normalize("NFC", path)  # macOS may store an accent apart.
    return path.replace("\\", "/").lower().rstrip("/")


def matches(pattern: str, value: str) -> bool:
    """Match a path or remote, and all beneath it, against a pattern with `*` wildcards."""
    pattern = _comparable(pattern)
    value = _comparable(value)
    if "*" not in pattern:
        return value == pattern or value.startswith(pattern + "/")
    from fnmatch import fnmatchcase

    is_beneath = fnmatchcase(value + "/", pattern + "/*")
    return is_beneath or fnmatchcase(value, pattern) or fnmatchcase(value + "/", pattern)
