"""The effective settings of a project: defaults, global file, project file, variables."""

from __future__ import annotations

import os

from cuecard.core import config_files, options, paths, trust
from cuecard.core.errors import CuecardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cuecard.core.jsontext import Json

PROJECT_FILE = os.path.join(".cursor", ".supermemory", "config.json")


def global_path() -> str:
    return paths.home(".config", "cursor", "supermemory.json")


class Settings:
    def __init__(self, workspace: str = "") -> None:
        self.values = {key: default for key, (default, _) in options.OPTIONS.items()}
        self.sources = dict.fromkeys(self.values, "default")
        self.problems: list[str] = []
        self.untrusted: list[str] = []
        self.project_path = ""
        found = self._read(global_path())
        # The unread file may hold `localOnly` or a private server's address.
        self.is_unreadable = found is None
        self._apply(found or {}, global_path())
        self._apply_project(workspace)
        self._apply_variables()

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def _read(self, path: str) -> Json | None:
        try:
            return config_files.read(path)
        except CuecardError as error:
            self.problems.append(str(error))
            return None

    def _apply(self, layer: Json, source: str) -> None:
        for key, raw in layer.items():
            if key not in self.values or raw is None or (isinstance(raw, str) and not raw.strip()):
                continue
            try:
                value = options.convert(key, raw)
            except ValueError as expected:
                self.problems.append(f"{source}: {key} must be {expected}, so it is ignored")
                continue
            self.values[key] = self.values[key] + value if key in options.CUMULATIVE else value
            self.sources[key] = source

    def _apply_project(self, workspace: str) -> None:
        for path in (os.path.join(folder, PROJECT_FILE) for folder in paths.upwards(workspace)):
            if os.path.exists(path) and (found := self._read(path)) is not None:
                layer = {key: found[key] for key in options.PER_PROJECT if key in found}
                self.project_path, self.untrusted = path, trust.withheld(path, layer)
                self._apply({k: v for k, v in layer.items() if k not in self.untrusted}, path)
                if found.get("learn") is False:
                    self._apply({"learn": False}, path)
                return

    def _apply_variables(self) -> None:
        for key, (_, names) in options.OPTIONS.items():
            if key in options.TAGS and self.values[key]:
                continue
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
