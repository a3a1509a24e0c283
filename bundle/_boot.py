"""Running from the cache folder, into which the zipapp is unpacked once."""

import os
import sys
import time

import start

DAY = 86400


def is_whole(folder):
    """Check the unpacked files against the list of their sizes, and keep them from being pruned."""
    try:
        held = os.open(os.path.join(folder, "all"), os.O_RDONLY)
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(held, fcntl.LOCK_SH)  # Until this process ends.
        listed = os.read(held, 1 << 20).decode().split()
        prefix = os.path.join(folder, "site-packages", "")
        for name, size in zip(listed[::2], listed[1::2]):
            if os.stat(prefix + name).st_size != int(size):
                return False
        is_time_to_prune = not 0 <= time.time() - os.fstat(held).st_mtime < DAY
        return listed[-1:] == ["end"] and not is_time_to_prune
    except (OSError, ValueError):
        return False


def unpacked(bundle):
    """Return the cache folder, unless none can be written."""
    folder = start.cache_folder(bundle)
    if not os.path.isabs(folder):
        return ""
    if is_whole(folder):
        return folder
    import _unpack

    return folder if _unpack.prepare(bundle, folder, lambda: is_whole(folder)) else ""


def run_first_hook(bundle):
    import _hook

    folder = unpacked(bundle)
    _hook.run(bundle, {}, start.code_file(folder) if folder else "")


def main(bundle):
    sys.dont_write_bytecode = False
    if start.is_hook():
        try:
            run_first_hook(bundle)
        finally:
            os._exit(0)  # Whatever happened, the agent goes on.
    folder = unpacked(bundle)
    sys._cuecard_bundle = bundle
    sys.path[:] = [entry for entry in sys.path if entry and not entry.endswith(".pyz")]
    if not folder:
        sys.path.insert(0, bundle)  # The SDK's metadata is there.
    sys.path.insert(0, os.path.join(folder or bundle, "site-packages"))
    from cuecard.__main__ import main as cuecard

    sys.exit(cuecard())
