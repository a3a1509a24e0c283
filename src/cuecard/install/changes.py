"""A list of file changes, worked out whole before any is made."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from collections.abc import Callable

from cuecard.base import config_files, files, jsontext, paths, record_files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.install import source

BACKUP = ".cuecard-backup"
Step = tuple[str, Callable[[], object]]


class _Receipt(Record):
    files: dict[str, list[str]] = {}


class Changes(Record):
    steps: list[Step] = []
    warnings: list[str] = []
    # The hashes that each file of ours has had, so that we know it from one that was edited.
    receipt: dict[str, list[str]] = {}

    edited: dict[str, str] = {}  # What shared files will hold. One may have hooks and servers.
    owners: dict[str, str] = {}  # By a step's text, whom alone its failure concerns.
    tried: int = 0  # How many of the steps.

    @classmethod
    def begin(cls) -> Changes:
        return cls(receipt=record_files.read(_Receipt, receipt_path()).files)

    def is_ours(self, path: str) -> bool:
        """Links may give one file several names, one for each host."""
        content = sha(files.read_bytes(path), 16)
        names = [name for name, hashes in self.receipt.items() if content in hashes]
        return os.path.realpath(path) in map(os.path.realpath, names)

    def put(self, path: str, content: bytes, *, mode: int = 0o644, replaces: bool = False) -> None:
        """Make a file of our own. Someone else's in its place stays, unless this `replaces` it."""
        is_same = (
            not os.path.islink(path) and os.path.isfile(path) and files.read_bytes(path) == content
        )
        if os.path.exists(path) and not (is_same or replaces or self.is_ours(path)):
            self.warnings.append(f"kept {path}, which is not ours or was edited")
            return
        if not is_same:
            _require_writable(os.path.dirname(path))
            self.steps.append((f"write {path}", lambda: _write_over_link(path, content, mode)))
        self.receipt[path] = unique([*self.receipt.get(path, []), sha(content, 16)])

    def link(self, path: str, target: str) -> None:
        self.receipt.setdefault(path, [])
        if os.path.realpath(path) != os.path.realpath(target):
            self.steps.append((f"link {path} to {target}", lambda: _link(path, target)))

    def take(self, path: str) -> None:
        """Remove a file that we made, unless it was edited since."""
        is_our_link = os.path.islink(path) and path.endswith(".pyz")
        if os.path.exists(path) and not os.access(os.path.dirname(path), os.W_OK):
            self.warnings.append(f"kept {path}, whose folder is read-only")
        elif is_our_link or (os.path.isfile(path) and self.is_ours(path)):
            self.steps.append((f"remove {path}", lambda: remove_with_empty_folders(path)))
        elif os.path.exists(path):
            self.warnings.append(f"kept {path}, which was edited")

    def config(self, path: str) -> Json:
        """Read a shared JSON file as the changes so far leave it."""
        if path in self.edited:
            return jsontext.object_in(self.edited[path])
        return config_files.read(path, to_rewrite=True)

    def edit(self, path: str, text: str, *, is_empty: bool = False) -> None:
        """Change a file that is shared with others, keeping a backup."""
        target = os.path.realpath(path)
        for place in (target, os.path.dirname(target), os.path.dirname(path)):
            _require_writable(place, config=path)
        if path in self.edited:
            earlier = (f"write {path}", f"update {path} (backup: *{BACKUP})")
            self.steps = [step for step in self.steps if step[0] not in earlier]
        self.edited[path] = text
        if is_empty and path in self.receipt and not os.path.islink(path):
            self.steps.append((f"remove {path}", lambda: remove_with_empty_folders(path)))
        elif os.path.exists(path):
            self.steps.append((f"update {path} (backup: *{BACKUP})", lambda: _rewrite(path, text)))
        else:
            self.receipt[path] = []
            self.steps.append((f"write {path}", lambda: files.write(path, text)))

    def assign(self, owner: str, steps_before: list[Step]) -> None:
        """Name the owner of the steps that were added since."""
        self.owners |= {step[0]: owner for step in self.steps if step not in steps_before}

    def save_receipt(self) -> None:
        if self.receipt != Changes.begin().receipt:
            record_files.write(receipt_path(), _Receipt(files=self.receipt), durable=True)


def receipt_path() -> str:
    return source.home("installed.json")


def _require_writable(place: str, config: str = "") -> None:
    nearest = next(filter(os.path.lexists, paths.upwards(place)), place)
    if not os.access(nearest, os.W_OK):
        raise CuecardError(f"{config or place} cannot be written, as {nearest} is read-only")


def _write_over_link(path: str, content: bytes, mode: int) -> None:
    if os.path.islink(path):
        os.unlink(path)  # Left by `--link`: writing through it would change the checkout.
    files.write(path, content, mode=mode)


def _link(path: str, target: str) -> None:
    files.make_folder(os.path.dirname(path))
    files.remove(path + ".tmp")
    os.symlink(target, path + ".tmp")
    files.replace(path + ".tmp", path)


def _rewrite(path: str, text: str) -> None:
    mode = stat.S_IMODE(os.stat(path).st_mode)
    files.write(path + BACKUP, files.read_bytes(path), mode=mode)
    try:
        files.write(path, text, mode=mode)
        os.chmod(path, mode)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        # A file that is mounted into a container cannot be replaced, only written in place.
        with open(path, "wb") as file:
            file.write(text.encode())


def remove_with_empty_folders(path: str) -> None:
    files.remove(path)
    # A host's own folder stays, even when empty.
    kept = len(paths.upwards(paths.home(".host")))
    with contextlib.suppress(OSError):
        for folder in paths.upwards(os.path.dirname(path))[:-kept]:
            os.rmdir(folder)
