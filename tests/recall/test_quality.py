"""The figures of `bench/` that need no public data must not slip."""

import pytest

from bench import quality


@pytest.mark.parametrize(
    ("options", "least_hit", "least_silence"),
    [
        pytest.param({}, 0.72, 0.95, id="cues"),
        pytest.param({"cues": False}, 0.25, 0.9, id="no-cues"),
        pytest.param({"keep": 5}, 0.6, 0.95, id="5-notes"),
    ],
)
def test_prompt_recall(options, least_hit, least_silence):
    hit, silence, _, silence_on_other_work = quality.prompt_recall(**options)
    assert hit >= least_hit
    assert silence >= least_silence
    assert silence_on_other_work >= 0.85
