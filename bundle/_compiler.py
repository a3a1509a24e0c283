"""Making the file of compiled code that `_hook.py` runs from."""

import __future__

import ast
import marshal
import os
import zipimport


def compile_module(bundle, name):
    """Return its code, if there is such a module, and whether it is a package."""
    *packages, _ = name.split(".")
    folder = zipimport.zipimporter(os.path.join(bundle, "site-packages", *packages))
    try:
        tree = ast.parse(folder.get_source(name), name)
    except zipimport.ZipImportError:
        return None, False
    tree.body = [kept for statement in tree.body for kept in _at_run_time(statement)]
    # The flag does what that import does, without importing anything at each start.
    code = compile(tree, name, "exec", __future__.annotations.compiler_flag, optimize=2)
    return code, folder.is_package(name)


def _at_run_time(statement):
    """Leave out what only a type checker reads. A class's fields stay, as records read them."""
    if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
        return []
    if isinstance(statement, ast.ImportFrom) and statement.module.partition(".")[0] == "cuecard":
        return [_as_look_up(statement, alias) for alias in statement.names]
    if isinstance(statement, ast.If) and getattr(statement.test, "id", "") == "TYPE_CHECKING":
        return statement.orelse
    members = statement.body if isinstance(statement, ast.ClassDef) else [statement]
    for member in members:
        if isinstance(member, ast.FunctionDef):
            member.returns = None
            for argument in member.args.args + member.args.kwonlyargs:
                argument.annotation = None
    return [statement]


def _as_look_up(statement, alias):
    """Have `_hook.imported` do an import of ours. A hook has 300, and `importlib` is slower."""
    call = f"__imported__({statement.module!r}, {alias.name!r})"
    (assignment,) = ast.parse(f"{alias.asname or alias.name} = {call}").body
    return ast.increment_lineno(assignment, statement.lineno - 1)


def code_file(bundle, modules):
    """`modules` has each one's compiled code, and whether it is a package."""
    places = {}
    body = b""
    for name, (data, is_package) in modules.items():
        places[name] = len(body), len(data), is_package
        body += data
    source = zipimport.zipimporter(bundle).get_source("_hook")
    loader = compile(source, "_hook", "exec", optimize=2)
    head = [marshal.dumps(marshal.dumps(part)) for part in (loader, places)]
    return b"".join([*head, body])
