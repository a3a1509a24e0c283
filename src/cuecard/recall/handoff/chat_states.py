"""Where each of a project's latest chats stands. The worker writes it, so that hooks only read."""

from __future__ import annotations

from cuecard.base import clock, files, jsontext, record_files
from cuecard.base.digest import safe_name
from cuecard.base.record import Record
from cuecard.base.redact import redact_stored
from cuecard.base.text import line_bytes, one_line
from cuecard.chats import live_chats
from cuecard.model.scopes import NOWHERE
from cuecard.notes.index import opening_table
from cuecard.recall.handoff.endings import Ending
from cuecard.search import dates
from cuecard.store import layout, redaction_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.base.jsontext import Json
    from cuecard.config.projects import Project
    from cuecard.model.chats import LiveChat
    from cuecard.notes.sayings import Hidden

REQUEST_CHARS = 600
MESSAGE_BYTES = 300  # The most that an opening gives of a request.
_RECENT_DAYS = 14  # Before the project's own last activity, so that a holiday changes nothing.
_RUNNING_SECONDS = 60  # A turn that has been silent for longer may have been cut off.
_BESIDE_SECONDS = 30 * 60
_SHOWN = (
    "session", "host", "branch", "at", "turn", "asked", "last_asked", "ended", "files", "failure",
    "summary",
)  # fmt: skip


class Reading(Record):
    """What a model made of a chat."""

    mark: str = ""  # Which model. No other is shown this.
    turns: list[str] = []  # The latest that it read.
    request: str = ""  # With its limits.
    title: str = ""
    is_finished: bool = False
    before: str = ""  # The chat before it, if the model was shown that,
    carries_on: bool = False  # and whether this is the same work.


class ChatState(Record):
    session: str = ""
    host: str = ""
    branch: str = ""
    folder: str = ""
    began: str = ""
    at: str = ""
    first_turn: str = ""
    turn: str = ""  # The id of its last turn.
    turns: list[str] = []  # Those that it quotes,
    hidden: int = 0  # and how many sayings were hidden of them then.
    asked: str = ""
    last_asked: str = ""
    request: str = ""  # Whole messages only, so that no limit is cut out of one.
    messages: list[str] = []  # The model's request, then what came after. One left out is empty.
    ended: str = ""
    endings: list[Ending] = []  # Of its last turn, and the one before.
    files: list[str] = []
    commits: list[str] = []  # The subjects of its last few, in order.
    failure: str = ""  # Its last command, if that failed.
    failed_command: str = ""  # The same without its output, if it was in the last turn.
    summary: str = ""  # A model's.
    reading: Reading = Reading()
    is_read: bool = False  # Nothing has been said since the model read it.
    stamp: str = ""  # Of what it was made from.

    @property
    def is_finished(self) -> bool:
        return self.is_read and self.reading.is_finished

    @property
    def parts(self) -> dict[str, str]:
        parts = {
            "Asked": self.request,
            "Summary": self.summary,
            "Ended": self.ended,
            "Changed": ", ".join(self.files),
            "Last command failed": self.failure,
        }
        return {name: text for name, text in parts.items() if text}

    @property
    def text(self) -> str:
        return " | ".join(f"{name}: {text}" for name, text in self.parts.items())

    def hidden_in(self, hidden: Hidden) -> int:
        return sum(len(hidden.get(turn, [])) for turn in self.turns)

    def shown(self) -> Json:
        """Return it as `last --json` does."""
        fields = {name: value for name, value in self.to_json().items() if name in _SHOWN}
        return {**fields, "text": self.text}

    @property
    def place(self) -> str:
        return f"{self.host} on {self.branch}" if self.branch else self.host


class _States(Record):
    chats: list[ChatState] = []


def _path(project: Project) -> str:
    return layout.RECENT.path(safe_name(project.tag) + ".json")


def read(project: Project) -> list[ChatState]:
    """Return them newest first."""
    states = record_files.read(_States, _path(project))
    if redaction_mark.is_behind():
        states = _States.from_json(jsontext.as_dict(redact_stored(states.to_json())))
    return states.chats


def save(project: Project, states: list[ChatState]) -> None:
    if states:
        record_files.write(_path(project), _States(chats=states))
    else:
        files.remove(_path(project))


def before(chat: LiveChat, project: Project) -> list[ChatState]:
    """Return the recent chats that are this one's past, newest first."""
    # One with no messages is in an earlier form, and waits for the worker.
    states = [state for state in read(project) if state.session != chat.session and state.messages]
    if not states or project.tag == NOWHERE:
        return []
    # A bullet that was deleted by hand hides its turn before any worker has run.
    hidden = opening_table.hidden_among([turn for state in states for turn in state.turns])
    oldest = (dates.day_of(states[0].at) or 0) - _RECENT_DAYS
    found = []
    for state in states:
        other = live_chats.read(state.host, state.session)
        is_recent = (dates.day_of(state.at) or 0) >= oldest
        if is_recent and state.hidden == state.hidden_in(hidden) and not _runs_beside(other, chat):
            found.append(_with_open_turn(state, other))
    return found


def _runs_beside(other: LiveChat, chat: LiveChat) -> bool:
    if other.has_ended or not chat.began:
        return False
    last_sign = max(other.asked_at, files.modified(other.transcript))
    if other.open and clock.within(last_sign, _RUNNING_SECONDS):
        return True
    return other.asked_at > chat.began and clock.within(other.asked_at, _BESIDE_SECONDS)


def _with_open_turn(state: ChatState, live: LiveChat) -> ChatState:
    """A turn that was cut off, as by a usage limit, is not stored until much later."""
    if not (live.open and live.prompt and live.at > state.at):
        return state
    asked = quotable(f"{live.prompt} (not answered yet)")
    return state.replace(messages=[*state.messages, asked], is_read=False)


def quotable(message: str) -> str:
    """Return a message whole or not at all, as a part of it could lack its limits."""
    text = one_line(message)
    return text if line_bytes(text) <= MESSAGE_BYTES else ""


def gap(first_turn: str) -> str:
    """Stand in for the messages that are not quoted."""
    return f"[more left out, maybe with limits: read_chat {first_turn}]"
