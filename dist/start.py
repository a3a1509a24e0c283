"""Start Cuecard from the zipapp beside this file.

Python compiles this at every start, so it is short. Any Python must be able to parse it.
"""

import marshal
import os
import sys


def cache_folder(bundle):
    """Each build has its own, named by the comment on the zip's last member."""
    with open(bundle, "rb") as file:
        file.seek(-16 - 22, os.SEEK_END)  # The zip's closing record takes 22 bytes.
        build = file.read(16).decode()
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA", ""), "cuecard", "Cache", build)
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(default)
    return os.path.join(root, "cuecard", build)


def is_hook():
    return sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["-h"], ["--help"])


def code_file(folder):
    return os.path.join(folder, "hooks." + sys.implementation.name + "-" + hex(sys.hexversion)[2:])


def run_cached_hook(bundle):
    """Run a hook from the code that `_hook.py` has saved. Return only if there is none."""
    try:
        path = code_file(cache_folder(bundle))
        if not os.path.isabs(path):
            return  # It would be a file of someone's repository.
        with open(path, "rb") as file:
            code, modules = marshal.loads(file.read())
        hook = {}
        exec(code, hook)
    except Exception:
        return
    hook["run"](bundle, modules, path)


def main(bundle):
    sys.argv[0] = bundle = os.path.abspath(bundle)
    try:
        if is_hook():
            run_cached_hook(bundle)
        import runpy

        runpy.run_path(bundle, run_name="__main__")
    finally:
        if is_hook():
            os._exit(0)  # Whatever happened, the agent goes on.


def newest(bundles):
    """Run the newest of the copies that a plugin's JSON has found."""
    del sys.argv[2:]  # Those were places to look in.
    chosen = __import__("_newest").among(bundles) if bundles[1:] else bundles[0]
    ours = [*bundles, *map(os.path.dirname, bundles)]
    sys.path[:] = [entry for entry in sys.path if entry not in ours]
    del sys.modules["start"]  # The chosen copy imports its own.
    main(chosen)


if __name__ == "__main__":
    main(os.path.join(os.path.dirname(__file__), "cuecard.pyz"))
