"""Reading files as people save them; writing them privately and whole."""

from __future__ import annotations

import _thread
import os
import sys
import time

_BINARY = getattr(os, "O_BINARY", 0)


def wide_encoding(head: bytes) -> str:
    """Name the UTF-16 flavour that a file starts in, if any."""
    if head[:2] == b"\xff\xfe" or (head[1:2] == b"\0" and head[:1] != b"\0"):
        return "utf-16-le"
    if head[:2] == b"\xfe\xff" or (head[:1] == b"\0" and head[1:2] != b"\0"):
        return "utf-16-be"
    return ""


def decode(data: bytes) -> str:
    """Decode UTF-8 or UTF-16 without BOMs. Stray bytes are read as Windows-1252."""
    if wide := wide_encoding(data):
        return data.decode(wide, "replace").lstrip("\ufeff")
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        strays = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}
        text = data.decode("utf-8", "surrogateescape").translate(strays)
    return text.lstrip("\ufeff")


def read_bytes(path: str) -> bytes:
    """Read a file; a missing one is empty."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def read_text(path: str) -> str:
    return decode(read_bytes(path)).replace("\r\n", "\n").replace("\r", "\n")


def packaged(*parts: str) -> str:
    """Read a file of our package, also from a zip. `importlib.resources` is too slow for hooks."""
    root = os.path.dirname(os.path.dirname(__file__))
    return str(globals()["__spec__"].loader.get_data(os.path.join(root, *parts)), "utf-8")


def make_folder(folder: str) -> None:
    """Create a folder and its parents, each readable only by its owner."""
    if folder and not os.path.isdir(folder):
        make_folder(os.path.dirname(folder))
        os.makedirs(folder, 0o700, exist_ok=True)


def _put(path: str, flags: int, data: bytes, mode: int, durable: bool) -> None:
    make_folder(os.path.dirname(path))
    with open(os.open(path, os.O_CREAT | _BINARY | flags, mode), "r+b") as file:
        # A writer killed in mid-line must not take the next record with it.
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                data = b"\n" + data
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write(
    path: str,
    content: str | bytes,
    *,
    durable: bool = True,
    mode: int = 0o600,
    unless_changed: str | None = None,
) -> bool:
    """Replace a file in one step, through any symlink, unless its stamp is not the given one."""
    target = os.path.realpath(path) if os.path.islink(path) else path
    draft = f"{target}.{os.getpid()}-{_thread.get_ident()}.tmp"
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        _put(draft, os.O_RDWR | os.O_TRUNC, data, mode, durable)
        if unless_changed is not None and unless_changed != stamp(path):
            remove(draft)
            return False
        replace(draft, target)
    except OSError as error:
        if os.path.exists(draft):
            remove(draft)
        raise OSError(error.errno, error.strerror, path) from error
    return True


def append(path: str, lines: list[str], *, durable: bool = True) -> None:
    data = "".join(line + "\n" for line in lines).encode("utf-8", "replace")
    _put(path, os.O_RDWR | os.O_APPEND, data, 0o600, durable)


def replace(source: str, target: str) -> None:
    if sys.platform == "win32":
        # Windows refuses while a reader or a virus scanner has the target open.
        for _ in range(40):
            try:
                return os.replace(source, target)
            except PermissionError:
                time.sleep(0.025)
    return os.replace(source, target)


def move_into(folder: str, path: str) -> str:
    """Move a file, and return where it now is."""
    target = os.path.join(folder, os.path.basename(path))
    make_folder(folder)
    replace(path, target)
    return target


def remove(path: str) -> bool:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def remove_tree(path: str) -> None:
    import shutil

    if not os.path.isdir(path):
        remove(path)
        return
    if sys.platform == "win32":
        # Git's objects are read-only, which Windows refuses to delete.
        for file in beneath(path):
            os.chmod(file, 0o600)
    shutil.rmtree(path)


def listing(folder: str, suffix: str = "") -> list[str]:
    """List a folder's paths in name order, less hidden ones."""
    try:
        names = sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [os.path.join(folder, n) for n in names if n.endswith(suffix) and n[0] != "."]


def beneath(folder: str) -> list[str]:
    """List the files in a folder and in all its subfolders."""
    found = []
    for parent, _, names in os.walk(folder):
        found += [os.path.join(parent, name) for name in names]
    return sorted(found)


def facts(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, ValueError):
        return None


def stamp(path: str) -> str:
    """Return a text that changes when the file does."""
    info = facts(path)
    return f"{info.st_ino}:{info.st_size}:{info.st_mtime_ns}" if info else ""


def size(path: str) -> int:
    info = facts(path)
    return info.st_size if info else 0


def modified(path: str) -> float:
    info = facts(path)
    return info.st_mtime if info else 0.0
