"""The effective settings of a project: defaults, global file, project file, variables."""

from __future__ import annotations

import os

from cuecard.base import config_files, paths
from cuecard.base.errors import CuecardError
from cuecard.config import options, trust
from cuecard.config.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json


PROJECT_FILE = os.path.join(".cursor", ".supermemory", "config.json")


def global_path() -> str:
    return paths.home(".config", "cursor", "supermemory.json")


class Settings(Options):
    def __init__(self, workspace: str = "") -> None:
        super().__init__()
        self.sources = dict.fromkeys(options.KEYS, "default")
        self.problems: list[str] = []
        self.untrusted: list[str] = []
        self.project_path = ""
        found = self._read(global_path())
        # The unread file may hold `localOnly` or a private server's address.
        self.is_unreadable = found is None
        self._apply(found or {}, global_path())
        self._apply_project(workspace)
        self._apply_variables()

    def is_set(self, key: str) -> bool:
        return self.sources[key] != "default"

    def _read(self, path: str) -> Json | None:
        try:
            return config_files.read(path)
        except CuecardError as error:
            self.problems.append(str(error))
            return None

    def _apply(self, layer: Json, source: str) -> None:
        for key, raw in layer.items():
            is_blank = raw is None or (isinstance(raw, str) and not raw.strip())
            if key not in options.KEYS or is_blank:
                continue
            try:
                value = options.convert(key, raw)
            except ValueError as expected:
                self.problems.append(f"{source}: {key} must be {expected}, so it is ignored")
                continue
            if key in options.CUMULATIVE:
                value = getattr(self, options.KEYS[key]) + value
            setattr(self, options.KEYS[key], value)
            self.sources[key] = source

    def _apply_project(self, workspace: str) -> None:
        for folder in paths.upwards(workspace):
            path = os.path.join(folder, PROJECT_FILE)
            if os.path.exists(path) and (found := self._read(path)) is not None:
                self._apply_project_file(path, found)
                return

    def _apply_project_file(self, path: str, found: Json) -> None:
        self.project_path = path
        self.untrusted = trust.withheld(path, found)
        allowed = [key for key in options.PER_PROJECT if key not in self.untrusted]
        self._apply({key: found.get(key) for key in allowed}, path)
        if found.get("learn") is False:  # A project may turn it off, but not on.
            self._apply({"learn": False}, path)

    def _apply_variables(self) -> None:
        for key, names in options.VARIABLES.items():
            if key in options.TAGS and self.is_set(key):
                continue  # For a tag alone, a file beats a variable.
            for name in reversed(names):
                if name in os.environ:
                    self._apply({key: paths.env(name)}, name)

    @property
    def trust_notice(self) -> str:
        if not self.untrusted:
            return ""
        return (
            f"Ignoring {', '.join(self.untrusted)} in {self.project_path}: a repository must not "
            "redirect your key or chats. If the file is yours, run `cuecard trust` there."
        )
