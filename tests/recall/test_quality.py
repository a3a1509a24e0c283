"""The figures of `bench/` that need no public data must not slip."""

import pytest
from support.world import read_json

from bench import quality, stores
from training import train


@pytest.mark.parametrize(
    ("options", "least_hit"),
    [
        pytest.param({}, 0.82, id="cues"),
        pytest.param({"cues": False}, 0.48, id="no-cues"),
        pytest.param({"cues": False, "projects": stores.MORE_PROJECTS}, 0.48, id="more"),
        pytest.param({"keep": 5}, 0.7, id="5-notes"),
    ],
)
def test_prompt_recall(options, least_hit):
    hit, silence, notes, silence_on_other_work = quality.prompt_recall(**options)
    assert (hit >= least_hit, silence >= 0.85, notes <= 2.5) == (True, True, True)
    assert silence_on_other_work >= 0.75


def test_no_prompt_that_is_scored_was_trained_on():
    texts = (
        path.read_text("utf-8") for path in (train.HERE / "asides.txt", train.HERE / "work.txt")
    )
    trained = set("".join(texts).splitlines())
    projects = stores.PROJECTS + stores.MORE_PROJECTS
    assert not trained & {prompt["text"] for found in projects for prompt in found["prompts"]}


@pytest.mark.parametrize("model", train.MODELS)
def test_the_weights_are_what_the_training_data_gives(model):
    fitted = train.fit(train.examples(model))
    assert read_json(train.PACKAGE / model) == pytest.approx(fitted, abs=0.011)
