"""What may happen in a project. Nothing else reads the pause, `exclude` or `localOnly`."""

from __future__ import annotations

import os

from cuecard.base import files, paths
from cuecard.base.errors import CuecardError
from cuecard.base.record import Record
from cuecard.config import projects
from cuecard.config.projects import Project
from cuecard.config.settings import Settings
from cuecard.model.scopes import NOWHERE
from cuecard.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Cause = Literal["", "excluded", "paused", "unreadable", "local only", "off"]


class Verdict(Record):
    """True when the thing is allowed. Otherwise `reason` tells a person why not."""

    cause: Cause = ""
    reason: str = ""

    def __bool__(self) -> bool:
        return not self.cause

    def require(self) -> None:
        if not self:
            raise CuecardError(self.reason)


_ALLOWED = Verdict()
_EXCLUDED = Verdict(
    cause="excluded", reason="this folder is excluded from memory (`exclude` in `cuecard config`)"
)
_PAUSED = Verdict(cause="paused", reason="Cuecard is paused: `cuecard resume` starts it again")
_LOCAL_ONLY = Verdict(
    cause="local only",
    reason="this project is localOnly, so it stays off Supermemory: use the local tools",
)
_UNPLACED = Verdict(
    cause="local only",
    reason="localOnly is set and this host did not say which project is open, so nothing is sent",
)
_LOCAL_MODEL_ONLY = Verdict(
    cause="local only",
    reason="a localOnly project is read only by a model endpoint on this machine",
)
_LEARNING_OFF = Verdict(cause="off", reason="model learning is turned off")


class Policy:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.settings = Settings(project.workspace, project.base)
        self.is_paused = os.path.exists(layout.PAUSED.path())
        self.is_excluded = project.matches(self.settings.exclude)

    @property
    def may_record(self) -> Verdict:
        if self.is_excluded:
            return _EXCLUDED
        if self.is_paused:
            return _PAUSED
        if self.settings.may_hide_exclude:
            return self._readable
        return _ALLOWED

    @property
    def may_recall(self) -> Verdict:
        return self.may_record

    @property
    def may_send(self) -> Verdict:
        """Whether anything of this project may go to Supermemory."""
        verdict = self.may_record and self._readable
        if verdict and self._is_local_only:
            return _LOCAL_ONLY
        return verdict

    @property
    def may_send_for_agent(self) -> Verdict:
        """An agent whose project is unknown may be working in a local-only one."""
        if self.project.tag == NOWHERE and self.settings.local_only:
            return _UNPLACED
        return self.may_send

    @property
    def may_learn(self) -> Verdict:
        """Whether some model may read this project. Ask `may_learn_with` about a certain one."""
        verdict = self.may_record and self._readable
        if verdict and not self.settings.learn:
            return _LEARNING_OFF
        return verdict

    def may_learn_with(self, endpoint: str) -> Verdict:
        """With no endpoint, the model is a host's own, which is never on this machine."""
        if self.may_learn and self._is_local_only:
            from cuecard.base import urls

            if not urls.is_loopback(endpoint):
                return _LOCAL_MODEL_ONLY
            if is_cloud_model(self.settings.model_for("endpoint")):
                return _LOCAL_MODEL_ONLY
        return self.may_learn

    @property
    def is_out_of_bounds(self) -> bool:
        """Unlike a pause, this leaves no trace of a chat, and marks no turn as skipped."""
        return self.may_record.cause in ("excluded", "unreadable")

    @property
    def summary(self) -> str:
        """Say what applies to this project."""
        if not self.may_record:
            return f"nothing is recorded, recalled or sent: {self.may_record.reason}"
        if not self.may_send:
            return f"recorded on this machine alone: {self.may_send.reason}"
        return "recorded; it is neither excluded nor localOnly"

    @property
    def has_patterns(self) -> bool:
        """Whether some project may be local-only or excluded."""
        return bool(self.settings.local_only or self.settings.exclude)

    @property
    def local_folders(self) -> list[str]:
        """Return the folders of this project that `localOnly` names outright."""
        patterns = [
            one for one in self.settings.local_only if os.path.isabs(os.path.expanduser(one))
        ]
        folders = map(paths.normalise, patterns)
        return [folder for folder in folders if self.project.base in paths.upwards(folder)]

    @property
    def _is_local_only(self) -> bool:
        return self.project.matches(self.settings.local_only)

    @property
    def _readable(self) -> Verdict:
        if self.settings.is_unreadable:
            return Verdict(cause="unreadable", reason=self.settings.unreadable)
        return _ALLOWED


def for_project(project: Project) -> Policy:
    return Policy(project)


def is_cloud_model(name: str) -> bool:
    """A local Ollama passes these on to ollama.com."""
    return name.lower().removesuffix(":latest").endswith(("-cloud", ":cloud"))


def for_workspace(workspace: str) -> Policy:
    return Policy(projects.find(workspace))


def may_cross_over(project: Project) -> bool:
    """Say whether another project's agent may be shown this one, in any of its checkouts."""
    checkouts = projects.read_registry().checkouts
    folders = [folder for folder, checkout in checkouts.items() if checkout.tag == project.tag]
    places = [project.replace(base=folder, workspace=folder) for folder in folders]
    return all(Policy(place).may_send for place in places)


def overall() -> Policy:
    """Return what holds whatever the project."""
    return Policy(Project())


def pause() -> None:
    files.write(layout.PAUSED.path(), "")


def resume() -> None:
    files.remove(layout.PAUSED.path())
