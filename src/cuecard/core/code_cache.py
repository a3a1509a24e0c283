"""One file of bytecode for the modules that hooks use, as finding and opening each is slow."""

from __future__ import annotations

import _frozen_importlib_external as machinery  # `importlib.machinery` would import more.
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType

_DAMAGE = (EOFError, TypeError, ValueError)


class _Loader(machinery.SourceFileLoader):
    code: CodeType

    def get_code(self, fullname: str) -> CodeType:
        return self.code


class CodeCache:
    """A finder for `sys.meta_path`. Its folder belongs to one build, so nothing goes stale."""

    def __init__(self, folder: str) -> None:
        self._site = os.path.join(folder, "site-packages", "")
        self._path = os.path.join(folder, f"hooks.{machinery.MAGIC_NUMBER.hex()}")
        try:
            with open(self._path, "rb") as file:
                self._known: dict[str, tuple[str, bytes]] = dict(marshal.loads(file.read()))
        except (OSError, *_DAMAGE):
            self._known = {}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        try:
            relative, code = self._known[name]
            loader = _Loader(name, self._site + relative)
            loader.code = marshal.loads(code)
        except (KeyError, *_DAMAGE):
            self._known.pop(name, None)
            return None
        return machinery.spec_from_file_location(name, loader.path, loader=loader)

    def save(self) -> None:
        """Add those of our modules that this run had to load the slow way."""
        loaders = {
            name: module.__spec__.loader
            for name, module in list(sys.modules.items())
            if name.startswith("cuecard.") and name not in self._known and module.__spec__
        }
        new = {
            name: (loader.path.removeprefix(self._site), marshal.dumps(loader.get_code(name)))
            for name, loader in loaders.items()
            if isinstance(loader, machinery.SourceFileLoader)
        }
        if new:
            from cuecard.core import files

            files.write(self._path, marshal.dumps(self._known | new))
