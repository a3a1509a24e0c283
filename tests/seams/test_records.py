"""A record finds those in its fields by name, so its module must define them as it loads."""

import importlib
import pkgutil
import re

from cuecard import model


def test_each_module_of_the_model_imports_the_records_that_it_stores():
    found = pkgutil.iter_modules(model.__path__, "cuecard.model.")
    modules = [importlib.import_module(module.name) for module in found]
    homes = {
        kind: module
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and kind.__module__ == module.__name__
    }
    names = {kind.__name__ for kind in homes}
    lacking = [
        (kind.__name__, name)
        for kind, module in homes.items()
        for name in re.findall(r"\w+", " ".join(kind.__annotations__.values()))
        if name in names and name not in vars(module)
    ]
    assert lacking == [("Event", "ToolRun")]  # An event is never stored.
