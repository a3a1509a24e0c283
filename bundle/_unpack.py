"""Unpacking the zipapp into the cache with shiv, and pruning the caches of other builds."""

import contextlib
import os
import shutil
import sys
import time
import zipfile
from pathlib import Path

from _bootstrap import extract_site_packages
from _bootstrap.filelock import FileLock

DAY = 86400
MOST_OTHER_BUILDS = 7  # Each host may run a copy of its own.


def prepare(bundle, folder, is_whole):
    """Say whether the cache can be used now."""
    folder = Path(folder)
    try:
        if not folder.parent.parent.parent.is_dir():
            return False  # A missing home folder is not ours to make.
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"):
            if not is_whole():
                _unpack(bundle, folder)
                _prune(folder)
            return is_whole()
    except OSError:
        return False


def _unpack(bundle, folder):
    with zipfile.ZipFile(bundle) as archive:
        sizes = {
            info.filename.removeprefix("site-packages/"): info.file_size
            for info in archive.infolist()
            if info.filename.startswith("site-packages/")
        }
        site = folder / "site-packages"
        if damaged := [name for name, size in sizes.items() if not _has_size(site / name, size)]:
            # Files are moved in one by one: other processes may be running from the rest.
            extract_site_packages(archive, folder / "new", force=True)
            for name in damaged:
                (site / name).parent.mkdir(parents=True, exist_ok=True)
                os.replace(folder / "new" / "site-packages" / name, site / name)
            shutil.rmtree(folder / "new")
    listed = "".join(f"{name} {size}\n" for name, size in sizes.items())
    # In place, as running processes hold their locks on this very file.
    with open(os.open(folder / "all", os.O_CREAT | os.O_WRONLY), "w") as file:
        file.write(listed + "end\n")
        file.truncate()
    now = time.time()
    os.utime(folder / "all", (now, now))  # By our clock: a file server's may differ.


def _has_size(path, size):
    return path.is_file() and path.stat().st_size == size


def _prune(own):
    """Keep the builds that are in use, or each would unpack itself again at every hook."""
    others = [path for path in own.parent.iterdir() if path.is_dir() and path != own]
    for rank, other in enumerate(sorted(others, key=_last_used, reverse=True)):
        if rank >= MOST_OTHER_BUILDS or time.time() - _last_used(other) > 2 * DAY:
            with contextlib.suppress(OSError), contextlib.ExitStack() as held:
                if sys.platform != "win32" and (other / "all").exists():
                    import fcntl

                    listing = held.enter_context((other / "all").open())
                    fcntl.flock(listing, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # Windows refuses this while a process has the list open.
                shutil.rmtree(other.rename(other.with_suffix(".old")))


def _last_used(folder):
    return (folder / "all" if (folder / "all").exists() else folder).stat().st_mtime
