"""A plain note is only skimmed. Reading every line whole must give the same notes."""

import random

import pytest

from cuecard.model.notes import Note
from cuecard.notes import markdown, skimming

WORDS = ["deploy", "Größe", "`make`", "a<b", "(guard: `npm *`)", "\x1b[1m", "-->", "]", '"id"', "."]
TOPICS = ["", "shop/e2e", "two words", "Always", "unconfirmed", "ünï"]
OTHER_LINES = [
    "",
    "## projects",
    "### keywords",
    f"### shop {markdown.comment({'scope': 'name:shop'})}",
    "### Deploy",
    "applies_to: cwd=/srv/shop",
    "- typed by hand",
    "  - nested",
    "  runs on",
    "```",
    "<!--",
    "-->",
]
TYPED = [" ", "  ", "\t", "\\", '"', ",", "}", "[", "*", "<", " -->", ',"scope":"b"', ',"id":"n9"']


def our_line(rng):
    note = Note(
        id=f"n{rng.randrange(40)}",
        scope=rng.choice(["global", "repo_shop__1"]),
        text=" ".join(["Use", *rng.sample(WORDS, rng.randrange(3))]),
        topic=rng.choice(TOPICS),
        times=rng.choice([None, 2]),
        cues=rng.sample(WORDS, rng.randrange(2)),
    )
    return markdown.render(note)


def slipped(line, rng):
    at = rng.choice([rng.randrange(len(line)), line.rindex("}")])
    return line[:at] + rng.choice(["", *TYPED]) + line[at + rng.randrange(2) :]


def some_line(rng):
    line = our_line(rng)
    return rng.choice([line, line, slipped(line, rng), rng.choice(OTHER_LINES)])


def seen_at_a_glance(entry):
    return entry.id, entry.scope, entry.topic, entry.text, entry.standing, entry.span, entry.is_ours


@pytest.mark.parametrize("seed", range(3))
def test_skimming_finds_what_reading_every_line_whole_does(seed):
    rng = random.Random(seed)
    texts = [[some_line(rng) for _ in range(20)] for _ in range(150)]
    skimmed = list(map(markdown.skim, texts))
    for lines, entries in zip(texts, skimmed):
        notes = markdown.parse(lines)
        assert list(map(markdown.whole, entries)) == notes
        assert list(map(seen_at_a_glance, entries)) == list(map(seen_at_a_glance, notes))
    kinds = [type(entry) for entries in skimmed for entry in entries]
    assert kinds.count(skimming.Skimmed) > 300
