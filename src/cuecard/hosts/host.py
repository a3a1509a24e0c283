"""What a host is: a few facts, and four parts that are each loaded on first use."""

from __future__ import annotations

import os

from cuecard.base import paths
from cuecard.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Protocol

    from cuecard.base.jsontext import Json
    from cuecard.config.settings import Settings
    from cuecard.hosts.file_changes import FileChange, Launch
    from cuecard.hosts.hook_entries import Commands
    from cuecard.model.events import Event, Moment, Reply, Route
    from cuecard.model.turns import Turn

    class Dialect(Protocol):
        """How the host speaks to a hook. It is the only part that a hook needs."""

        EVENTS: dict[str, Moment]  # The events to register, and what each means to us.

        def parse(self, payload: Json) -> Event | None: ...

        def carries(self, event: Event) -> Route: ...

        def render(self, event: Event, reply: Reply) -> Json | None: ...

        def marks(self, session: str, workspace: str) -> Json:
            """Return the fields that make a trial payload this host's."""

    class Transcripts(Protocol):
        """Its record of past chats. A source, an offset and an anchor mean what it likes."""

        deletes_rewound: bool  # A rewind leaves no mark: the turns are just gone.

        def find(self, session: str = "") -> list[str]:
            """List the sources of one chat, or of all."""

        def chats_in(self, path: str) -> list[str]:
            """List the sources in a file of this host's that holds many chats."""

        def identify(self, source: str) -> Origin | None:
            """Say which chat a source holds, if this host wrote it."""

        def stamp(self, source: str) -> str:
            """Return a text that changes when the chat does. It is empty if there is none."""

        def end(self, source: str) -> int:
            """Return the offset after all that there is now."""

        def anchor(self, source: str, offset: int) -> str:
            """Fingerprint an offset, to notice a transcript that was rewritten."""

        def turns(self, source: str, offset: int = 0) -> Iterator[Turn]:
            """Yield the turns from an offset on, not yet redacted."""

        def rewound(self, source: str, offset: int = 0) -> list[range]:
            """Return all the offsets that the user took back, if they did so from `offset` on."""

    class Wiring(Protocol):
        def hooks_path(self) -> str: ...

        def servers_path(self) -> str: ...

        def hooks_file(self, commands: Commands) -> Json: ...

        def changes(self, launch: Launch) -> list[FileChange]:
            """Return all that `install` must write for this host."""

    class ModelCommand(Protocol):
        """Its own command line as a model with no tools."""

        ENV: dict[str, str]

        def program(self) -> list[str]:
            """Return the start of the command, if it is on this machine."""

        def caveats(self, ask_program: Callable[[list[str]], str]) -> list[str]:
            """Return what `doctor` should say of it here."""

        def variable_sources(self, workspace: str) -> list[dict[str, str]]:
            """Return where a chat in this folder gets its variables from, the strongest first."""

        def arguments(self, call: ModelCall) -> list[str]:
            """Prepare the call's folder and variables, and return the rest of the command.

            Raise OutOfReach if the chat's provider cannot be had.
            """

        def answer(self, output: str) -> Json:
            """Return what it printed as `text`, `usage` and `is_error`."""

        def leftovers(self, call: ModelCall) -> list[str]:
            """List the folders in which the host recorded the call."""


class Origin(Record):
    session: str = ""
    workspace: str = ""


class ModelCall(Record):
    folder: str
    prompt_file: str  # The prompt is on standard input too.
    system: str
    settings: Settings
    workspace: str  # The chats'.
    env: dict[str, str]
    chat_model: str  # As the host's transcripts name it, if they do.
    is_chats_endpoint: Callable[[str], bool]
    wanted_model: str  # The user's choice for learning on this host.
    is_second_try: bool = False
    # Runs the program with other arguments, and returns its output.
    ask_program: Callable[[list[str]], str]


class Host(Record):
    name: str
    label: str
    programs: tuple[str, ...]
    folder_name: str  # In the home folder.
    folder_variable: str = ""  # Moves that folder,
    moved_name: str = ""  # or its parent, in which it then has this name.
    project_folder: str = ""  # In a repository, if it has another name there.
    has_marked: Callable[[Json], bool]  # Whether a payload can only be this host's.
    variable_prefix: str
    workspace_variable: str = ""
    session_variable: str = ""  # Tells the MCP server which chat it serves.
    chat_variables: tuple[str, ...] = ()  # The others that tie a process to one chat.
    provider_variables: tuple[str, ...] = ()  # They decide where a chat goes, and who pays.
    withheld_variables: tuple[str, ...] = ()  # Those of them that it may keep from hooks.
    second_try_after: str = ""  # A model call whose error has this word is tried another way.
    # The instruction files that it reads itself: in a project's folders, and in its own.
    project_files: tuple[str, ...] = ("AGENTS.md",)
    user_files: tuple[str, ...] = ()
    skips_file: Callable[[str], bool] | None = None  # Whether it passes over one of a project's.
    # Given a project's folder, where in its own the index of its memory is. Given none, a glob.
    memory_index: Callable[[str], str] | None = None
    follows_mentions: bool = False  # `@path` in such a file brings that file in.
    has_model_command: bool = True
    transcript_has_outcomes: bool = True  # If not, the tool hooks record each run.
    fork_keeps_times: bool = True  # Else only their words tell the turns that a fork copied.
    hooks_can_open_chat: bool = True  # If not, the MCP server gives the rules.
    briefs_subagents_late: bool = False  # After their first tool, as no earlier route is sure.
    offsets_are_times: bool = False  # In milliseconds. Otherwise they are a file's bytes.
    keeps_context_on_resume: bool = False
    expands_prompts: bool = False  # Hooks get a command's template in place of what was typed.
    plugin_hooks: str = ""  # Its hooks file in our plugin folder, if it runs a plugin's hooks.
    # The plugins that its settings name, wherever they lie. Others are in its own folder.
    linked_plugins: Callable[[], list[str]] | None = None
    has_cloud_agents: bool = False  # They send no start event, and their machine may vanish.
    resume_command: str = ""  # With a chat's id after it, it carries that chat on.
    resume_caveat: str = ""
    hook_approval: str = ""  # What the user must do before new or changed hooks run.
    windows_warning: str = ""
    # Where a reply has no field for the user: what to print before it, to show them a text.
    notice_line: Callable[[str], Json | None] | None = None

    def folder(self, *parts: str) -> str:
        moved = paths.env(self.folder_variable) if self.folder_variable else ""
        if moved and self.moved_name:
            moved = os.path.join(moved, self.moved_name)
        return os.path.join(moved or paths.home(self.folder_name), *parts)

    def _part(self, name: str) -> Any:
        return __import__(f"cuecard.hosts.{self.name}.{name}", fromlist=["*"])

    @property
    def dialect(self) -> Dialect:
        part: Dialect = self._part("dialect")
        return part

    @property
    def transcripts(self) -> Transcripts:
        part: Transcripts = self._part("transcripts").READER
        return part

    @property
    def wiring(self) -> Wiring:
        part: Wiring = self._part("wiring")
        return part

    @property
    def model(self) -> ModelCommand | None:
        """The model command, if the host has one and it is installed."""
        if not self.has_model_command:
            return None
        part: ModelCommand = self._part("model_command")
        return part if part.program() else None
