"""A record finds those in its fields by name, so its module must import them as it loads."""

import importlib
import inspect
import pkgutil
import re
import sys

import cuecard
from cuecard.base.record import Record

MODULES = [
    importlib.import_module(module.name)
    for module in pkgutil.walk_packages(cuecard.__path__, "cuecard.")
]
RECORDS = {
    kind
    for module in MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Record)
}
READING = re.compile(r"record_files\.read\w*\(\s*([\w.]+)|([\w.]+)\.from_json\(")


def records_read_by(module):
    for groups in READING.findall(inspect.getsource(module)):
        found = module
        for part in "".join(groups).split("."):
            found = getattr(found, part, None)
        if found in RECORDS:
            yield found


def test_each_record_that_is_read_can_find_the_records_in_it():
    names = {kind.__name__ for kind in RECORDS}
    waiting = [kind for module in MODULES for kind in records_read_by(module)]
    seen = set()
    lacking = []
    while waiting:
        kind = waiting.pop()
        seen.add(kind)
        for field in kind.stored_fields.values():
            module = kind._modules[field]
            for name in names.intersection(re.findall(r"\w+", kind._kinds[field])):
                nested = getattr(sys.modules[module], name, None)
                if not nested:
                    lacking.append(f"{module} must import {name}")
                elif nested not in seen:
                    waiting.append(nested)
    assert "Way" in {kind.__name__ for kind in seen}
    assert lacking == []


def test_a_record_of_the_same_name_in_another_module_is_not_taken():
    from cuecard.pitfalls.mishaps import Mishap

    class Way(Record):
        pass

    assert Mishap.from_json({"way": {"command": "make"}}).way.command == "make"


def test_a_hook_that_works_inline_keeps_the_pitfall_cache(world):
    wall = [("forge check --all", "error: unexpected argument '--all' found"), "forge check -w"]
    world.env["CUECARD_INLINE"] = "1"
    world.chat().work("Check the build", wall)  # This also fills the file of cached code.
    (cache,) = world.store.glob("state/mishaps/*.json")
    # Only a chat that was read again would lose this mark.
    cache.write_text(cache.read_text().replace("forge check -w", "forge check -marked"))
    chat = world.chat()
    chat.work("Check it again", ["forge fmt"])
    assert chat.session in cache.read_text()
    assert "forge check -marked" in cache.read_text()
