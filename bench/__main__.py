"""Print every figure in docs/benchmarks.md: `python -m bench --data FOLDER`."""

import argparse
from pathlib import Path

from bench import growth, kills, quality, scale, speed, sync, tool_hooks, viewer
from bench.real import pitfalls, recall, rules, waiting

ON_REAL_CHATS = {
    "rules": rules.main,
    "recall": recall.main,
    "pitfalls": pitfalls.main,
    "wait": waiting.main,
}
OTHERS = {
    "speed": speed.main,
    "tools": tool_hooks.main,
    "scale": scale.main,
    "growth": growth.main,
    "sync": sync.main,
    "viewer": viewer.main,
    "kills": kills.main,
}
PARTS = [*ON_REAL_CHATS, "quality", *OTHERS]


def main():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)} (default: all but kills)")
    parser.add_argument("--data", type=Path, help="the folder of the public data sets")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    for part in args.parts or PARTS[:-1]:
        if part == "quality":
            quality.main(args.data)
        elif part in OTHERS:
            OTHERS[part]()
        elif args.data:
            ON_REAL_CHATS[part](args.data / "real")
        else:
            print(f"\n{part} needs --data")


if __name__ == "__main__":
    main()
