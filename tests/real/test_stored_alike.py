"""What is stored does not depend on the Python that stored it."""

import json
from pathlib import Path

import pytest
from support.world import PYZ, REAL_ENV

from cuecard.notes import markdown

pytestmark = pytest.mark.real


@pytest.mark.parametrize("version", ["3.9", "newest"])
def test_a_note_is_stored_with_its_own_fields_and_no_others(world, version):
    world.command = [Path(REAL_ENV["CUECARD_TEST_LAB"]) / f"python{version}/bin/python", PYZ]
    world.run("remember", "Use pnpm", "--cues", "install")
    (note,) = world.json("list")
    world.run("edit", note["id"], "Use bun")
    lines = (world.store / "MEMORY.md").read_text().splitlines()
    (line,) = [line for line in lines if "Use bun" in line]
    assert list(markdown.split_comment(line)[1]) == ["id", "scope", "source", "date", "cues"]
    added = (world.store / "journal/history.jsonl").read_text().splitlines()[0]
    assert list(json.loads(added)) == ["batch", "at", "op", "by", "new"]
