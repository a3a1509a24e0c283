"""Kill Cuecard at every durable step of each scenario, round after round, until 1,000 kills."""

import itertools
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import crashes


def main(wanted=1000):
    kills = Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        for seed in itertools.takewhile(lambda _: sum(kills.values()) < wanted, itertools.count()):
            running = {
                scenario.__name__: pool.submit(
                    crashes.run,
                    scenario,
                    Path(scratch, f"{scenario.__name__}{seed}"),
                    Path(scratch, "cache"),
                    seed,
                )
                for scenario in crashes.SCENARIOS
            }
            kills.update({name: future.result() for name, future in running.items()})
    print(f"\n{sum(kills.values()):,} kills, each followed by a whole recovery: {dict(kills)}")
