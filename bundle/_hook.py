"""Running a hook from one file of compiled code, which grows to hold the modules that hooks use.

Importing a hundred `.pyc` files would take a hook longer than all of its own work.
The file holds this module's code too, for `start.py` to run.
"""

import gc
import marshal
import os
import sys
import zipimport

ModuleSpec = type(sys.__spec__)  # Importing `importlib` for this costs a millisecond.


class Importer:
    """Loads our modules from that file, and what it lacks from the zipapp."""

    def __init__(self, bundle, modules):
        self.bundle = bundle
        self.modules = modules  # By name: its marshalled code, and whether it is a package.
        self.has_grown = False

    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] != "cuecard":
            return None
        try:
            data, is_package = self.modules[name]
            code = marshal.loads(data)
        except (KeyError, EOFError, TypeError, ValueError):  # It is missing, or damaged.
            return self.add(name)
        return ModuleSpec(name, self, loader_state=code, is_package=is_package)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(module.__spec__.loader_state, vars(module))

    def add(self, name):
        *packages, _ = name.split(".")
        folder = zipimport.zipimporter(os.path.join(self.bundle, "site-packages", *packages))
        try:
            code = _compiled(folder, name)
        except zipimport.ZipImportError:
            return None
        self.modules[name] = marshal.dumps(code), folder.is_package(name)
        self.has_grown = True
        return self.find_spec(name)

    def save(self, path):
        from cuecard.base.files import write

        own_code = _compiled(zipimport.zipimporter(self.bundle), "_hook")
        write(path, marshal.dumps((own_code, self.modules)), durable=False)


def _compiled(folder, name):
    return compile(folder.get_source(name), name, "exec", optimize=2)


def run(bundle, modules, path):
    """Never returns. With no `path`, nothing is cached."""
    gc.disable()  # Collecting garbage, like tearing Python down, takes longer than most hooks.
    try:
        importer = Importer(bundle, modules)
        sys.meta_path.insert(0, importer)
        sys._cuecard_bundle = bundle
        sys.path[:] = [entry for entry in sys.path if entry and not entry.endswith(".pyz")]
        # The bundled libraries, for the few hooks that reach the network.
        sys.path.append(os.path.join(os.path.dirname(path) or bundle, "site-packages"))
        if not path:
            sys.path.append(bundle)
        from cuecard.hooks.main import run_hook

        run_hook(sys.argv[2:])
        sys.stderr.flush()
        if path and importer.has_grown:
            importer.save(path)
    finally:
        os._exit(0)  # Whatever happened, the agent goes on.
