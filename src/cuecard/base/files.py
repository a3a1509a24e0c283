"""Reading files as people save them; writing them privately and whole."""

from __future__ import annotations

import _thread
import os
import sys
import time

from cuecard.base.errors import CuecardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_BINARY = getattr(os, "O_BINARY", 0)


def is_utf16(head: bytes) -> bool:
    return head[:2] in (b"\xff\xfe", b"\xfe\xff")


def decode(data: bytes, errors: str = "replace") -> str:
    """Decode UTF-8, or UTF-16 that says so with its mark, as PowerShell's does."""
    return data.decode("utf-16" if is_utf16(data) else "utf-8", errors).lstrip("\ufeff")


def decode_typed(data: bytes, name: str) -> str:
    """Decode what a person wrote. A wrong guess would destroy it at the next write."""
    try:
        text = decode(data, "strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CuecardError(f"{name}, line {line}: not valid Unicode: save it as UTF-8") from None
    if "\0" in text:
        raise CuecardError(f"{name} is not text: save it as UTF-8")
    return text


def read_bytes(path: str) -> bytes:
    """Read a file; a missing one is empty."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def read_text(path: str) -> str:
    return _with_plain_newlines(decode(read_bytes(path)))


def read_typed(path: str) -> str:
    """Read a file that people edit."""
    _require_target(path)
    return _with_plain_newlines(decode_typed(read_bytes(path), path))


def _with_plain_newlines(text: str) -> str:
    if "\r" not in text:  # Far quicker to ask than to replace nothing.
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _require_target(path: str) -> None:
    """A link into a folder that is not mounted is no empty file."""
    if os.path.islink(path) and not os.path.exists(path):
        raise CuecardError(
            f"{path} links to {os.readlink(path)}, which is missing: put that back, or remove the "
            "link"
        )


def packaged(*parts: str) -> str:
    """Read a file of our package, also from a zip. `importlib.resources` is too slow for hooks."""
    root = os.path.dirname(os.path.dirname(__file__))
    return str(globals()["__spec__"].loader.get_data(os.path.join(root, *parts)), "utf-8")


def make_folder(folder: str) -> None:
    """Create a folder and its parents, each readable only by its owner."""
    if folder and not os.path.isdir(folder):
        make_folder(os.path.dirname(folder))
        os.makedirs(folder, 0o700, exist_ok=True)


def _open(path: str, flags: int, mode: int) -> int:
    """Open a file, which is made if it is missing, as are its folders."""
    flags |= os.O_CREAT | _BINARY
    try:
        return os.open(path, flags, mode)
    except (FileNotFoundError, NotADirectoryError):
        make_folder(os.path.dirname(path))
        return os.open(path, flags, mode)


def _put(path: str, chunks: Iterable[str | bytes], mode: int, durable: bool) -> None:
    with open(_open(path, os.O_WRONLY | os.O_TRUNC, mode), "wb") as file:
        for chunk in chunks:
            file.write(chunk.encode("utf-8", "replace") if isinstance(chunk, str) else chunk)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write(
    path: str,
    content: str | bytes | Iterable[str],
    *,
    durable: bool = True,
    mode: int = 0o600,
    unless_changed: str | None = None,
) -> bool:
    """Replace a file in one step, through any symlink, unless its stamp is not the given one."""
    _require_target(path)
    target = os.path.realpath(path) if os.path.islink(path) else path
    draft = f"{target}.{os.getpid()}-{_thread.get_ident()}.tmp"
    chunks: Iterable[str | bytes] = [content] if isinstance(content, (str, bytes)) else content
    try:
        _put(draft, chunks, mode, durable)
        if unless_changed is not None and (has_writer(path) or unless_changed != stamp(path)):
            return False
        replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
    finally:
        if os.path.exists(draft):
            remove(draft)
    return True


def has_writer(path: str) -> bool:
    """Say whether a program has the file open for writing. Only Linux tells."""
    if sys.platform == "linux":
        import fcntl
        import signal

        try:
            with open(path, "rb") as file:
                # A writer that comes meanwhile signals us, and the default signal would kill.
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


def append(path: str, lines: list[str], *, durable: bool = True) -> None:
    data = "".join(line + "\n" for line in lines).encode("utf-8", "replace")
    # A buffered file takes several times as long for a short line.
    file = _open(path, os.O_RDWR | os.O_APPEND, 0o600)
    try:
        # A writer killed in mid-line must not take the next record with it.
        if os.lseek(file, 0, os.SEEK_END):
            os.lseek(file, -1, os.SEEK_END)
            if os.read(file, 1) != b"\n":
                data = b"\n" + data
        while data:
            data = data[os.write(file, data) :]
        if durable:
            os.fsync(file)
    finally:
        os.close(file)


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
    start = os.path.join(folder, "")
    return [start + n for n in names if n.endswith(suffix) and n[0] != "."]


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


def has_only_grown(old: str, new: str) -> bool:
    """Compare two stamps. A file that `write` has replaced is another file."""
    before = old.split(":")
    after = new.split(":")
    if len(before) < 2 or before[0] != after[0] or not before[1].isdecimal():
        return False
    return int(before[1]) < int(after[1])


def size(path: str) -> int:
    info = facts(path)
    return info.st_size if info else 0


def modified(path: str) -> float:
    info = facts(path)
    return info.st_mtime if info else 0.0
