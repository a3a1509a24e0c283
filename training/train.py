"""Fit the two linear models, of standing instructions and of asides: logistic regression."""

import json
import math
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "src"))

from cuecard.recall import intent  # noqa: E402

PACKAGE = HERE.parent / "src/cuecard"
# Where the weights go: the features, and the examples against and for.
MODELS = {
    "recall/intent.json": (intent.features, "asides.txt", "work.txt"),
}
# A class of wording is trusted more than any one word.
WORD_PENALTY, CLASS_PENALTY = 0.6, 0.15


def examples(model):
    features, *names = MODELS[model]
    return [
        (features(line), label)
        for label, name in enumerate(names)
        for line in (HERE / name).read_text("utf-8").splitlines()[1:]
    ]


def fit(rows):
    """Descend one weight at a time. A feature seen only once is left out."""
    counts = Counter(name for found, _ in rows for name in found)
    holders = {
        name: [n for n, (found, _) in enumerate(rows) if name in found]
        for name in sorted(counts)
        if counts[name] > 1
    }
    weights, scores = dict.fromkeys(holders, 0.0), [0.0] * len(rows)
    for _ in range(200):
        for name, held in holders.items():
            penalty = CLASS_PENALTY if name[0] == "<" else WORD_PENALTY
            error = sum(rows[n][1] - 1 / (1 + math.exp(-scores[n])) for n in held)
            step = (error - penalty * weights[name]) / (len(held) / 4 + penalty)
            weights[name] += step
            for n in held:
                scores[n] += step
    return {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= 0.1}


if __name__ == "__main__":
    for model in MODELS:
        text = json.dumps(fit(examples(model)), indent=0, ensure_ascii=False)
        (PACKAGE / model).write_bytes(text.encode() + b"\n")
