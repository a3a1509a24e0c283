"""The one entry point. Hooks and the worker skip the cost of the argument parser."""

from __future__ import annotations

import gc
import sys

# New objects between collections. At Python's 700, a third of reading 10,000 notes is collecting.
_GC_THRESHOLD = 100_000


def main(argv: list[str] | None = None) -> int:
    args = sys.argv[1:] if argv is None else argv
    if args[:1] == ["hook"] and args[1:] not in (["-h"], ["--help"]):
        from cuecard.hooks.main import run_hook

        return run_hook(args[1:])
    gc.set_threshold(_GC_THRESHOLD)
    if args == ["worker"]:
        from cuecard.worker.lanes import run_detached

        return run_detached()
    if args == ["worker", "--follow"]:
        from cuecard.worker.catching_up import follow

        return follow()
    from cuecard.cli.main import run_command

    return run_command(args)


if __name__ == "__main__":
    sys.exit(main())
