"""Print every figure in docs/benchmarks.md: `python -m bench --data FOLDER`."""

import argparse
from pathlib import Path

from bench import kills, quality, scale, speed

parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
parser.add_argument(
    "parts", nargs="*", help="quality, speed, scale, kills (default: all but kills)"
)
parser.add_argument("--data", type=Path, help="the folder of the public data sets")
args = parser.parse_args()
PARTS = {
    "quality": lambda: quality.main(args.data),
    "speed": speed.main,
    "scale": scale.main,
    "kills": kills.main,
}
if unknown := set(args.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")
for part in args.parts or ["quality", "speed", "scale"]:
    PARTS[part]()
