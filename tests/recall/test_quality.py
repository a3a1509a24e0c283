"""The figures of `bench/` that need no public data must not slip."""

from itertools import chain

import pytest

from bench import quality, stores
from bench.public_sets import Session
from cuecard.recall import searching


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


@pytest.mark.parametrize("kind", ["note", "turn"])
def test_a_frequent_word_still_counts_for_an_old_match(kind):
    texts = ["The quokka service needs its ledger.", "The quokka service needs its banner."]
    texts += [f"Entry {number} of the ledger is fine." for number in range(800)]
    notes = [{"text": text, "cues": []} for text in texts]
    with stores.scratch() as world:
        if kind == "note":
            stores.add_notes(world, notes)
        else:
            said = [[("user", text), ("assistant", "Noted.")] for text in texts]
            others = [list(chain(*said[start::20])) for start in range(2, 22)]
            chats = [said[0], said[1], *others]
            date = "2026-01-05T10:00:00Z"
            stores.add_sessions(world, [Session(str(n), date, c) for n, c in enumerate(chats)])
        hits = searching.search("ledger of quokka", world.place, 50)
    scores = {"ledger" in hit.text: hit.score for hit in hits if "quokka" in hit.text}
    assert scores[True] > 1.01 * scores[False]
