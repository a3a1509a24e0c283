"""The figures of `bench/` that need no public data must not slip."""

import pytest
from support.world import ROOT, read_json

from bench import quality
from training import train


@pytest.mark.parametrize(
    ("options", "least_hit"),
    [({}, 0.82), ({"cues": False}, 0.39), ({"keep": 5}, 0.7)],
    ids=["cues", "no-cues", "5-notes"],
)
def test_prompt_recall(options, least_hit):
    hit, silence, notes = quality.prompt_recall(**options)
    assert (hit >= least_hit, silence >= 0.85, notes <= 2.5) == (True, True, True)


@pytest.mark.parametrize("name", ["instructions.json", "instructions-more.json"])
def test_standing_instructions(name):
    recall, precision = quality.standing_instructions(
        read_json(ROOT / "tests/data" / name)["messages"]
    )
    assert (recall >= 0.65, precision >= 0.92) == (True, True)


@pytest.mark.parametrize("model", train.MODELS)
def test_the_weights_are_what_the_training_data_gives(model):
    fitted = train.fit(train.examples(model))
    assert read_json(train.PACKAGE / model) == pytest.approx(fitted, abs=0.011)
