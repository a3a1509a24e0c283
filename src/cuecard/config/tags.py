"""The generated repository tag. Other agents share it, so every quirk here is deliberate."""

from __future__ import annotations

import contextlib
import ipaddress
import os
import posixpath
import re
import unicodedata
from urllib.parse import quote, unquote

from cuecard.base import git, paths
from cuecard.base.digest import sha

_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}
_KEPT_IN_PATH = "".join(chr(c) for c in range(33, 127) if chr(c) not in '"<>`{}')


def common_folder(workspace: str) -> str | None:
    """Return the `.git` that a checkout's worktrees share, which may be a relative path."""
    return git.ask(workspace, "rev-parse", "--git-common-dir")


def base_path(workspace: str, common: str | None) -> str:
    """Return the checkout's root. Given its `common_folder`, a worktree has the main checkout's."""
    if common and common != ".git":
        parent, last = os.path.split(os.path.normpath(os.path.join(workspace, common)))
        if last == ".git" and ".git" not in parent.split(os.sep):
            return paths.normalise(parent)
    return paths.normalise(git.ask(workspace, "rev-parse", "--show-toplevel") or workspace)


def normalise_remote(remote: str, base: str) -> str:
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", remote):
        with contextlib.suppress(ValueError):
            remote = _from_url(remote)
    elif short := re.fullmatch(r"(?:[^@/]+@)?([^:]+):(.+)", remote):
        remote = f"{short[1]}/{short[2]}"
    else:
        remote = "file:" + os.path.normpath(os.path.join(base, remote))
    return re.sub("/+", "/", _without_suffix(re.split("[?#]", remote)[0])).lower()


def project_name(remote: str, base: str) -> str:
    return re.split("[/:]", _without_suffix(remote))[-1] or paths.last_part(base) or "unknown"


def slug(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")[:95].rstrip("_") or "unknown"


def generate(remote: str, base: str, *, isolate: bool = False) -> str:
    if remote and not isolate:
        identity = normalise_remote(remote, base)
    else:
        identity = "path:" + (os.path.realpath(base) if os.path.isabs(base) else base)
    return f"repo_{slug(project_name(remote, base))[:72].rstrip('_')}__{sha(identity, 16)}"


def _without_suffix(remote: str) -> str:
    return re.sub(r"(?i)\.git\Z", "", remote.rstrip("/"))


def _from_url(url: str) -> str:
    """Return `host[:port]/path` as a WHATWG parser sees them."""
    scheme, rest = re.split("[?#]", re.sub("[\t\r\n]", "", url))[0].split("://", 1)
    scheme = scheme.lower()
    if scheme in _DEFAULT_PORTS or scheme == "file":
        rest = rest.replace("\\", "/")
    if scheme in _DEFAULT_PORTS:
        rest = rest.lstrip("/")
    authority, _, path = rest.partition("/")
    if scheme == "file":
        drive = authority + "/" if re.fullmatch("[A-Za-z]:", authority) else ""
        return "file:" + unquote(_resolve(drive + path), errors="strict")
    return _host_and_port(authority.rpartition("@")[2], scheme) + _resolve(path)


def _resolve(path: str) -> str:
    dots = {"%2e": ".", ".%2e": "..", "%2e.": "..", "%2e%2e": ".."}
    # An empty segment is one that `..` can remove, so it is held by a placeholder.
    parts = [dots.get(part.lower(), part) or "\0" for part in path.split("/")]
    return quote(posixpath.normpath("/" + "/".join(parts)).replace("\0", ""), _KEPT_IN_PATH)


def _host_and_port(address: str, scheme: str) -> str:
    found = re.fullmatch(r"(\[[^\]]+\]|[^:\[\] <>\\^|]*)(?::([0-9]*))?", address)
    if not found or int(found[2] or 0) > 65535:
        raise ValueError("bad host or port")
    host = found[1]
    if host.startswith("["):
        host = f"[{ipaddress.IPv6Address(host[1:-1]).compressed}]"
    elif scheme in _DEFAULT_PORTS:
        host = ".".join(map(_punycode, unquote(host).lower().split(".")))
    else:
        host = quote(host, _KEPT_IN_PATH)
    if not found[2] or int(found[2]) == _DEFAULT_PORTS.get(scheme):
        return host
    return f"{host}:{int(found[2])}"


def _punycode(label: str) -> str:
    label = unicodedata.normalize("NFKC", label)
    return label if label.isascii() else "xn--" + label.encode("punycode").decode()
