"""The effective settings of a project: defaults, global file, project file, variables."""

from __future__ import annotations

import os

from cuecard.base import config_files, files, paths
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, strings
from cuecard.base.text import unique
from cuecard.config import options, trust
from cuecard.config.options import Options

PROJECT_FILE = os.path.join(".cursor", ".supermemory", "config.json")


def global_path() -> str:
    return paths.home(".config", "cursor", "supermemory.json")


def is_relative(pattern: str) -> bool:
    return pattern in (".", "..") or pattern.startswith(("./", "../", ".\\", "..\\"))


class Settings(Options):
    def __init__(self, workspace: str = "", base: str = "") -> None:
        """`base` is the main checkout, whose privacy settings hold in its worktrees too."""
        super().__init__()
        self.sources = dict.fromkeys(options.KEYS, "default")
        self.problems: list[str] = []
        self.untrusted: list[str] = []
        self.project_path = ""
        # What could not be read may hold `localOnly`, or a private server's address,
        self.unreadable = ""
        self.may_hide_exclude = False  # or `exclude`.
        self._apply(self._read(global_path()), global_path())
        self._apply_project(workspace, base)
        self._apply_variables()

    def model_for(self, reader: str) -> str:
        """Return the `model` for a host or "endpoint". It is NAME, or `claude=NAME,grok=NAME`."""
        entries = (entry.rpartition("=") for entry in self.model.split(","))
        names = {options.host_name(owner.strip()): name.strip() for owner, _, name in entries}
        return names.get(reader) or names.get("", "")

    def is_set(self, key: str) -> bool:
        return self.sources[key] != "default"

    @property
    def is_unreadable(self) -> bool:
        return bool(self.unreadable)

    def _fail_closed(self, problem: str, *, hides_exclude: bool) -> None:
        stopped = "recorded, recalled or sent" if hides_exclude else "sent to a service or a model"
        self.problems.append(f"{problem}. Until that is mended, nothing is {stopped}")
        self.unreadable = self.problems[-1]
        self.may_hide_exclude |= hides_exclude

    def _read(self, path: str) -> Json:
        """Return a file's settings, under the keys that were meant."""
        try:
            found = config_files.read(path)
        except CuecardError as error:
            is_seen = os.access(path, os.R_OK) and os.path.isfile(path)
            text = files.read_text(path).replace("\0", "").lower() if is_seen else "exclude"
            self._fail_closed(str(error), hides_exclude="exclu" in text)
            return {}
        for typed in found.keys() - options.KEYS.keys():
            if key := options.meant_by(typed):
                self._take_misspelt(found, typed, key, path)
        return found

    def _take_misspelt(self, found: Json, typed: str, key: str, path: str) -> None:
        if key in found and key in options.PRIVACY:
            self._fail_closed(f"{path} has both {key} and {typed}", hides_exclude=key == "exclude")
        elif key not in found:
            self.problems.append(f"{path}: {typed} is read as {key}")
            found[key] = found[typed]

    def _apply(self, layer: Json, source: str) -> None:
        for key, raw in layer.items():
            is_blank = raw is None or (isinstance(raw, str) and not raw.strip())
            if key not in options.KEYS or is_blank:
                continue
            try:
                value = options.convert(key, raw)
            except ValueError as expected:
                problem = f"{source}: {key} must be {expected}"
                if key in options.PRIVACY:
                    self._fail_closed(problem, hides_exclude=key == "exclude")
                else:
                    self.problems.append(f"{problem}, so it is ignored")
                continue
            if key in options.CUMULATIVE:
                value = getattr(self, options.KEYS[key]) + self._placed(key, strings(value), source)
            setattr(self, options.KEYS[key], value)
            self.sources[key] = source

    def _placed(self, key: str, patterns: list[str], source: str) -> list[str]:
        """In a project's file, `.` is that project. In the global one it could be anything."""
        relative = list(filter(is_relative, patterns))
        if relative and source == global_path():
            problem = f"{source}: {key} has {relative[0]!r}, where a whole path is needed"
            self._fail_closed(problem, hides_exclude=key == "exclude")
        folder = source.removesuffix(PROJECT_FILE)
        return [os.path.normpath(folder + one) if one in relative else one for one in patterns]

    def _apply_project(self, workspace: str, base: str) -> None:
        """The nearest file has the settings. Those further up can still narrow what is sent."""
        for folder in unique([*paths.upwards(workspace), *paths.upwards(base)]):
            path = os.path.join(folder, PROJECT_FILE)
            if not os.path.lexists(path):
                continue
            found = self._read(path)
            self._narrow(found, path)
            if not self.project_path and folder in paths.upwards(workspace):
                self.project_path = path
                self.untrusted = trust.withheld(path, found)
                left_out = [*self.untrusted, *options.CUMULATIVE]
                self._apply(
                    {k: found.get(k) for k in options.PER_PROJECT if k not in left_out}, path
                )

    def _narrow(self, found: Json, path: str) -> None:
        could_learn = self.learn
        self._apply({key: found.get(key) for key in (*options.CUMULATIVE, "learn")}, path)
        self.learn &= could_learn
        if found.get("uploadHosts") is not None:
            problem = f"{path}: uploadHosts holds only in {global_path()}; here, use localOnly"
            self._fail_closed(problem, hides_exclude=False)
        if found.get("retentionDays"):
            self.problems.append(f"{path}: retentionDays holds only in {global_path()}")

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
