"""docs/json.md is what the zipapp prints. `WRITE_DOCS=1` makes this test write it."""

import textwrap

from support import interface
from support.world import REAL_ENV, ROOT

PAGE = ROOT / "docs/json.md"
INTRODUCTION = """# JSON

The fields that `--json` prints, which later releases keep. `[]` stands for each item of a list, and
`(note)` or `(turn)` for an item of that `kind`. An empty field may be left out.
A test writes this page from what the zipapp prints.
"""


def test_the_page_names_every_field(world, service):
    found = interface.json_fields(world, service)
    del found["search --all-projects checkout"]
    found |= interface.more_json_fields(world)
    text = INTRODUCTION
    for command, fields in sorted(found.items()):
        paths = sorted({field.partition(": ")[0].removeprefix(".") for field in fields} - {""})
        assert paths
        if command == "config":
            paths = sorted({"KEY." + path.partition(".")[2] for path in paths})
        listed = textwrap.fill(", ".join(f"`{path}`" for path in paths), 110)
        text += f"\n## {command.split()[0]}\n\n{listed}\n"
    if REAL_ENV.get("WRITE_DOCS"):
        PAGE.write_text(text)
    assert PAGE.read_text() == text
