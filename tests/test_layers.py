"""A package imports only from those below it, wherever in a file the import stands."""

import ast

import pytest
from support.world import ROOT

SOURCE = ROOT / "src/cuecard"
WAYS_IN = ["hooks", "mcp", "viewer"]
BELOW = [
    "worker", "doctor", "install", "userdata", "learn", "remote", "team", "recall",
    "notes", "pitfalls",
    "chats", "search", "hosts", "config", "store", "model", "base",
]  # fmt: skip
ORDER = ["__init__", "__main__", "cli", *WAYS_IN, *BELOW]


def packages_imported(code):
    names = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("cuecard.")}


def breaches(package, code):
    allowed = BELOW if package in WAYS_IN else ORDER[ORDER.index(package) :]
    return packages_imported(code) - {package, *allowed}


def test_imports_point_down():
    found = {}
    for path in SOURCE.rglob("*.py"):
        package = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        if upward := breaches(package, path.read_bytes()):
            found[str(path)] = upward
    assert found == {}


@pytest.mark.parametrize(
    ("package", "code"),
    [
        ("worker", "def late():\n    from cuecard.hooks import main"),
        ("worker", "def late():\n    import cuecard.hooks.main"),
        ("mcp", "from cuecard import hooks"),
    ],
)
def test_an_import_that_points_up_or_sideways_is_seen(package, code):
    assert breaches(package, code) == {"hooks"}
