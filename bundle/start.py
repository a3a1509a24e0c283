"""The zipapp's `__main__`. Any Python must be able to parse it, to say that it is too old."""

import os
import sys

BUILD = "{build}"


def cache_root():
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA", ""), "cuecard", "Cache")
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(default), "cuecard")


def is_whole(folder, list_name):
    """Check the unpacked files against a list of their sizes, and keep them from being pruned."""
    try:
        held = os.open(os.path.join(folder, list_name), os.O_RDONLY)
        if sys.platform != "win32":
            __import__("fcntl").flock(held, 1)  # Shared, until this process ends.
        listed = os.read(held, 1 << 20).decode().split()
        prefix = os.path.join(folder, "site-packages", "")
        for name, size in zip(listed[::2], listed[1::2]):
            if os.stat(prefix + name).st_size != int(size):
                raise ValueError(name)
        if not 0 <= __import__("time").time() - os.fstat(held).st_mtime < 86400:
            raise ValueError("time to prune")
        return listed[-1:] == ["end"]
    except (OSError, ValueError):
        return False


def run_hook(folder):
    """Collecting garbage, and tearing the interpreter down, take longer than most hooks."""
    __import__("gc").disable()
    from cuecard.core.code_cache import CodeCache

    cache = CodeCache(folder)
    sys.meta_path.insert(0, cache)
    from cuecard.__main__ import main as run

    run()
    try:
        sys.stdout.flush()
        cache.save()
    finally:
        os._exit(0)


def main():
    is_hook = sys.argv[1:2] == ["hook"]
    if sys.version_info < (3, 9):
        found = ".".join(map(str, sys.version_info[:2]))
        sys.stderr.write("Cuecard needs Python 3.9 or newer, and this is " + found + ".\n")
        sys.exit(0 if is_hook else 1)
    bundle = sys._cuecard_bundle = os.path.abspath(sys.argv[0])
    folder, list_name = os.path.join(cache_root(), BUILD), "own" if is_hook else "all"
    sys.dont_write_bytecode = False
    sys.path[:] = [entry for entry in sys.path if entry and os.path.abspath(entry) != bundle]
    if not (os.path.isabs(folder) and is_whole(folder, list_name)):
        sys.path.insert(0, bundle)
        if __import__("_unpack").prepare(bundle, folder, lambda: is_whole(folder, list_name)):
            sys.path.remove(bundle)
        else:
            folder = bundle  # Slower, but it needs no disk.
    sys.path.insert(0, os.path.join(folder, "site-packages"))
    if is_hook:
        run_hook(folder)
    from cuecard.__main__ import main as run

    sys.exit(run())


main()
