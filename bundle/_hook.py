"""Running a hook from one file of compiled code, which grows to hold the modules that hooks use.

Importing a hundred `.pyc` files would take a hook longer than all of its own work.
The file holds this module, then the place of each other module, and then those.
The `start.py` of any release may call `run(Importer(...), path)`, so their arguments stay.
"""

import _thread
import gc
import marshal
import os
import sys

# Importing `types` and `importlib` for these costs a millisecond.
ModuleType = type(sys)
ModuleSpec = type(sys.__spec__)


def imported(module, name):
    """Return what `from module import name` would bind."""
    try:
        return getattr(sys.modules[module], name)
    except (KeyError, AttributeError):  # It is not in the file yet.
        found = __import__(module, fromlist=[name])
        return sys.modules.get(f"{module}.{name}") or getattr(found, name)


class Importer:
    """Loads our modules from that file, and what it lacks from the zipapp."""

    def __init__(self, bundle, file, places):
        self.bundle = bundle
        self.first_offset = file.tell() if file else 0
        self.file = file and file.detach()  # A buffer would only read what is not wanted.
        self.places = places  # By module: its offset, its size, and whether it is a package.
        self.added = {}  # By module: its code, and whether it is a package.
        self.lock = _thread.RLock()

    def install(self):
        sys.meta_path.insert(0, self)
        for name, (_, _, is_package) in self.places.items():
            self.defer(name, is_package)

    def defer(self, name, is_package):
        """Enter a module as imported. Its code runs once one of its names is asked for."""
        module = sys.modules[name] = ModuleType(name)
        module.__getattr__ = lambda wanted: self.fetch(module, wanted)
        if is_package:
            module.__path__ = []
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, module)

    def fetch(self, module, wanted):
        if wanted.startswith("__"):
            raise AttributeError(wanted)  # Python is asking what kind of module it is.
        with self.lock:
            if "__getattr__" in vars(module):
                # Apart from the module, so that no other thread sees it half made.
                names = {"__name__": module.__name__, "__imported__": imported}
                exec(self.code_of(module.__name__), names)
                vars(module).update(names)
                del module.__getattr__
        return getattr(module, wanted)

    def code_of(self, name):
        try:
            return marshal.loads(self.read(name)[0])
        except (EOFError, TypeError, ValueError):  # It is damaged.
            return self.add(name)[0]

    def read(self, name):
        offset, size, is_package = self.places[name]
        self.file.seek(self.first_offset + offset)
        return self.file.read(size), is_package

    def find_spec(self, name, path=None, target=None):
        """Python asks only for a module that is not in the file."""
        if name.partition(".")[0] != "cuecard":
            return None
        code, is_package = self.add(name)
        if not code:
            return None
        return ModuleSpec(name, self, loader_state=code, is_package=is_package)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__imported__ = imported
        exec(module.__spec__.loader_state, vars(module))

    def add(self, name):
        code, is_package = self.compiler().compile_module(self.bundle, name)
        if code:
            self.added[name] = marshal.dumps(code), is_package
        return code, is_package

    def compiler(self):
        if self.bundle not in sys.path:
            sys.path.append(self.bundle)
        import _compiler

        return _compiler

    def save(self, path):
        from cuecard.base.files import write

        modules = {name: self.read(name) for name in self.places} | self.added
        if self.file:
            self.file.close()  # Windows cannot replace an open file.
        write(path, self.compiler().code_file(self.bundle, modules), durable=False)


def run(importer, path):
    """Never returns. With no `path`, nothing is cached."""
    gc.disable()  # Collecting garbage, like tearing Python down, takes longer than most hooks.
    try:
        importer.install()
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
