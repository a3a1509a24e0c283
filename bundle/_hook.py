"""Running a hook from one file of compiled code, which grows to hold the modules that hooks use.

Finding and opening a hundred `.pyc` files would take a hook longer than all of its own work.
The file holds this module, then the place of each other module, and then those.
"""

import gc
import marshal
import os
import sys

ModuleSpec = type(sys.__spec__)  # Importing `importlib` for it costs a millisecond.


class Importer:
    """Loads our modules from that file, and what it lacks from the zipapp."""

    def __init__(self, bundle, file, places):
        self.bundle = bundle
        self.file = file
        self.first_offset = file.tell() if file else 0
        self.places = places  # By module: its offset, its size, and whether it is a package.
        self.added = {}  # By module: its code, and whether it is a package.

    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] != "cuecard":
            return None
        try:
            data, is_package = self.read(name)
            code = marshal.loads(data)
        except (KeyError, EOFError, TypeError, ValueError):  # It is not there, or damaged.
            code, is_package = self.compile(name)
            if not code:
                return None
            self.added[name] = marshal.dumps(code), is_package
        return ModuleSpec(name, self, loader_state=code, is_package=is_package)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(module.__spec__.loader_state, module.__dict__)

    def read(self, name):
        offset, size, is_package = self.places[name]
        self.file.seek(self.first_offset + offset)
        return self.file.read(size), is_package

    def compile(self, name, root="site-packages"):
        import __future__

        import zipimport

        *packages, _ = name.split(".")
        folder = zipimport.zipimporter(os.path.join(self.bundle, root, *packages))
        try:
            source = folder.get_source(name)
        except zipimport.ZipImportError:
            return None, False
        # The flag does what that line does, without importing anything at each start.
        source = source.replace("\nfrom __future__ import annotations\n", "\n\n", 1)
        flags = __future__.annotations.compiler_flag
        return compile(source, name, "exec", flags, optimize=2), folder.is_package(name)

    def save(self, path):
        from cuecard.base import files

        modules = {name: self.read(name) for name in self.places} | self.added
        places = {}
        body = b""
        for name, (data, is_package) in modules.items():
            places[name] = len(body), len(data), is_package
            body += data
        own_code, _ = self.compile("_hook", root="")
        head = [marshal.dumps(marshal.dumps(part)) for part in (own_code, places)]
        if self.file:
            self.file.close()  # Windows cannot replace an open file.
        files.write(path, b"".join([*head, body]), durable=False)


def run(importer, path):
    """Never returns. With no `path`, nothing is cached."""
    gc.disable()  # Collecting garbage, like tearing Python down, takes longer than most hooks.
    try:
        sys.meta_path.insert(0, importer)
        sys._cuecard_bundle = importer.bundle
        sys.path[:] = [entry for entry in sys.path if entry and not entry.endswith(".pyz")]
        # The bundled libraries, for the few hooks that reach the network.
        sys.path.append(os.path.join(os.path.dirname(path) or importer.bundle, "site-packages"))
        if not path:
            sys.path.append(importer.bundle)
        from cuecard.hooks.main import run_hook

        run_hook(sys.argv[2:])
        sys.stderr.flush()
        if path and importer.added:
            importer.save(path)
    finally:
        os._exit(0)  # Whatever happened, the agent goes on.
