"""The records that travel between packages. Their field names are those of store format 1."""

from __future__ import annotations

from cuecard.base.record import Record, SparseRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.base.jsontext import Json

    # "approve" is before a tool, and "tool" after one.
    Moment = Literal[
        "start", "prompt", "approve", "tool", "subagent", "reply", "compact", "stop", "end"
    ]
    RunKind = Literal["shell", "edit", "read", "other"]
    Outcome = Literal["ok", "failed", "unknown"]
    # An unconfirmed rule is kept and listed, but neither given nor recalled.
    Standing = Literal["note", "rule", "unconfirmed"]

# The scope of notes that every project sees.
GLOBAL = "global"
# The scope of chats held with no folder open. Nothing is recalled from it.
NOWHERE = "no_project"
# Older builds drop unknown fields from a note's comment, so its standing is shown as its topic.
STANDING_TOPICS: dict[Standing, str] = {"rule": "always", "unconfirmed": "unconfirmed"}


class ToolRun(SparseRecord):
    """One call of a tool, and how it went."""

    id: str = ""  # The host's id for the call, or else its place in the turn.
    kind: RunKind = "other"
    command: str = ""
    paths: list[str] = []
    outcome: Outcome = "unknown"
    exit_code: int | None = None
    error: str = ""

    @property
    def has_failed(self) -> bool:
        return self.outcome == "failed"


class Event(Record):
    """A hook event, in no host's dialect."""

    host: str
    name: str  # What the host calls it.
    moment: Moment
    session: str
    workspace: str = ""
    transcript: str = ""
    turn: str = ""  # The host's id for the turn.
    text: str = ""  # The prompt, or the agent's last message.
    tool: str = ""
    tool_input: Json = {}
    run: ToolRun | None = None
    source: str = ""  # Why a chat starts: startup, resume, clear or compact.
    version: str = ""
    email: str = ""
    completed: bool = True
    follow_up: bool = False  # Another hook sent the agent back to work.
    agent: str = ""  # The subagent that it comes from, or is about to start.


class Reply(Record):
    """A hook's answer, in no host's dialect."""

    context: str = ""  # For the model.
    notice: str = ""  # For the user.
    decision: Literal["", "allow", "deny"] = ""
    reason: str = ""


class Turn(
    SparseRecord,
    unstored=("offset", "row", "is_finished", "is_current", "is_interjection", "is_machines"),
):
    """A prompt, and all that the agent did about it. With no `user`, it adds to an earlier one."""

    id: str = ""  # First, because a stored line is found by how it starts.
    at: str = ""
    branch: str = ""
    key: str = ""  # The host's id for the turn.
    user: str = ""
    replies: list[str] = []
    runs: list[ToolRun] = []
    trace: list[str] = []  # The main runs as lines of text, for the index and for older builds.
    learn: str = ""  # Which model may read it: see `learn/route.py`.
    # Known only while it is being captured.
    offset: int = 0  # Where it starts in its transcript.
    row: str = ""  # The host's id for its first row.
    is_finished: bool = False
    is_current: bool = False  # It is the turn that the hook reported.
    is_interjection: bool = False  # It was typed within the turn before.
    is_machines: bool = False  # A timer or another agent sent it, so it is never stored.


class Sharing(Record, camel_case=True):
    """What an upload must remember of the settings that it was queued under."""

    account: str = ""
    tag: str = ""
    since: str = ""  # When the key was saved.
    signal_extraction: bool = False
    signal_keywords: list[str] = []
    signal_turns_before: int = 1


class Hit(Record):
    """A note or a past turn that matched a query."""

    kind: Literal["note", "turn"] = "note"
    id: str = ""
    text: str = ""
    date: str = ""
    scope: str = ""
    session: str = ""
    score: float = 0.0
    missing: list[str] = []  # Files that it names, and the project no longer has.
    remark: str = ""  # What its label says beside its date, such as another branch.

    def to_json(self) -> Json:
        shown: Json = {
            "kind": self.kind,
            "id": self.id,
            "text": self.text,
            "date": self.date,
            "scope": self.scope,
            "session": self.session,
            "score": round(self.score, 3),
        }
        if self.missing:
            shown["missing"] = self.missing
        if self.remark:
            shown["remark"] = self.remark
        return shown


class NoteHit(Hit):
    topic: str = ""
    source: str = ""
    always: bool = False

    def to_json(self) -> Json:
        own = {"topic": self.topic, "source": self.source, "always": self.always}
        return {**super().to_json(), **own}


class TurnHit(Hit):
    host: str = ""
    branch: str = ""
    key: int = 0  # Its row in the index.
    words: dict[str, float] = {}  # The query's words that it holds, and what each is worth.
    coverage: float = 0.0  # Their share of the query's worth.
    # Read only once it has been chosen, as they may be huge.
    user: str = ""
    reply: str = ""
    trace: str = ""
    ending: str = ""

    def to_json(self) -> Json:
        return {**super().to_json(), "host": self.host, "branch": self.branch}


class ChatSnapshot(Record):
    """Where a chat runs, under which settings, and the turn in hand, redacted."""

    host: str = ""
    session: str = ""
    workspace: str = ""
    project: str = ""
    transcript: str = ""
    learn: str = ""
    share: Sharing | None = None
    began_as: str = ""  # The Supermemory account in force when the chat began.
    prompted_as: str = ""  # And at the prompt in hand.
    turn: str = ""
    turns: int = 0
    prompt: str = ""
    reply: str = ""
    at: str = ""
    branch: str = ""
    paused: bool = False


class LiveChat(ChatSnapshot):
    """What the hooks know of a running chat, between one event and the next."""

    agent: str = ""  # A subagent has a state of its own, and nothing of it is captured.
    root: str = ""
    scopes: list[str] = []
    email: str = ""  # A hash of it.
    had_start: bool = False
    began: float = 0.0
    is_resumed: bool = False
    has_ended: bool = False
    compacted_at: str = ""  # Its turns from before then are no longer in the agent's context.
    topics: list[str] = []  # The stems of what was said in it, before the prompt in hand.
    depth: int = 0  # How many prompts that was.
    open: bool = False  # The turn in hand has not ended.
    has_hook_runs: bool = False  # Only its tool hooks learn how a run went.
    asked_at: float = 0.0
    handled: list[str] = []  # Recent events, to notice one that comes twice.
    # What the agent is owed.
    start_owed: str = "new"  # Why the opening is due, if it is.
    start_offered: bool = False  # It was tried on a route that may not carry it.
    profile_owed: bool = False
    notices_owed: bool = False
    hits: list[Hit] = []
    hint: str = ""
    lookup: str = ""  # The file that Supermemory's results will arrive in.
    # What it has had.
    start_given: str = ""
    start_text: str = ""  # A hash of the opening that its context holds.
    start_at: float = 0.0
    shown: list[str] = []  # Ids of notes and turns, and of those turns' chats.
    seen: list[str] = []  # Hashes of Supermemory's results.
    refused: list[str] = []  # Hashes of the calls that a guard has stopped.


class CaptureJob(ChatSnapshot):
    """Work that a hook has acknowledged, and the worker has yet to do."""

    moment: str = ""  # A hook's moment, or "sweep".
    size: int = 0  # How far the transcript reached then.
    runs: list[ToolRun] = []  # As the hooks saw them, where the transcript has no outcomes.
    completed: bool = True
    counted: bool = False  # It counts towards the next extraction.
    follow_up: bool = False
    tries: int = 0


class Message(Record):
    turn: str = ""
    role: str = ""
    text: str = ""


class Upload(Record):
    """A document for Supermemory, or the messages that will become one."""

    id: str = ""
    account: str = ""
    tag: str = ""
    at: str = ""
    session: str = ""
    host: str = ""
    project: str = ""
    workspace: str = ""
    name: str = ""
    parts: list[Message] = []
    tries: int = 0
    why: str = ""  # Why it was set aside.


class Note(
    SparseRecord, unstored=("standing", "span", "section", "context", "outer_scope", "is_ours")
):
    text: str = ""
    topic: str = ""
    standing: Standing = "note"
    id: str = ""
    scope: str = ""
    source: str = ""
    date: str = ""
    session: str = ""
    turns: list[str] = []
    cues: list[str] = []
    guards: list[str] = []  # Patterns of the commands that would break a rule,
    guard_paths: list[str] = []  # and of the files.
    against: list[str] = []  # The rules that an unconfirmed one disagrees with.
    lines: list[str] = []  # In the journal: how a hand-written note was typed.
    # Where it stands in MEMORY.md, if it was read from there.
    span: tuple[int, int] = (0, 0)
    section: str = ""
    context: str = ""
    outer_scope: str = ""  # Of the project whose part its heading may be a topic of.
    is_ours: bool = True  # We wrote its line.

    @property
    def is_rule(self) -> bool:
        return self.standing == "rule"

    @property
    def label(self) -> str:
        """What stands in brackets before it."""
        return STANDING_TOPICS.get(self.standing, self.topic)

    def set_label(self, label: str) -> None:
        self.topic = label
        self.standing = "note"
        for standing, topic in STANDING_TOPICS.items():
            if label.lower() == topic:
                self.topic = ""
                self.standing = standing

    @classmethod
    def from_json(cls, data: Json) -> Note:
        note = super().from_json(data)
        note.set_label(note.topic)
        return note

    def to_json(self) -> Json:
        return {"text": self.text, **super().to_json(), "topic": self.label}


class Change(SparseRecord):
    """One line of the notes' journal. A removal's line is also its tombstone."""

    batch: str = ""  # Changes that were made together are undone together.
    at: str = ""
    op: str = ""
    by: str = ""
    new: Note | None = None
    old: Note | None = None
    quote: str = ""
    kind: str = ""  # Of a learned note: preference or fact.
    run: str = ""  # The consolidation that made it.
    undoes: str = ""
    redoes: str = ""


class Item(SparseRecord):
    """Something that a model took from a chat, and the words that bear it out."""

    kind: str = ""
    text: str = ""
    quote: str = ""
    at: str = ""
    turns: list[str] = []
    session: str = ""
    folder: str = ""  # Of the project, if it is about that one alone.

    @property
    def is_users_wish(self) -> bool:
        return self.kind in ("rule", "preference")


class Operation(SparseRecord):
    """A change that a model proposed and code has checked."""

    op: str = ""
    target: str = ""  # The id of the note that it changes.
    was: str = ""  # That note's text when the model saw it.
    note: Note | None = None
    cues: list[str] = []
    kind: str = ""
    quote: str = ""


class Erasure(Record):
    """What is to be gone. The owner of each area of the store takes its part out."""

    projects: set[str] = set()  # Tags, and the other scopes that their notes may have.
    sessions: set[str] = set()  # Whole chats.
    turns: set[str] = set()
    before: str = ""  # Working files older than this.
    chat_files: list[str] = []  # The files that hold those chats and turns.
    touched_sessions: set[str] = set()  # The chats that lose only some turns.
    notes: set[str] = set()
    removed: list[Note] = []  # Those notes.
    hidden_turns: set[str] = set()  # Where they were said.
    takes_resting_notes: bool = False  # Notes that rest only on these chats or turns go too.
    links: list[str] = []  # How cursor-memory's notes point to these chats.
    purge: bool = False  # The git history goes too.

    def takes_chat(self, session: str, project: str) -> bool:
        return session in self.sessions or project in self.projects

    def takes_note(self, note: Note) -> bool:
        if note.id in self.notes or note.scope in self.projects:
            return True
        if not self.takes_resting_notes:
            return False
        if note.turns and self.turns:
            return self.turns.issuperset(note.turns)
        return note.session in self.sessions or any(link in note.text for link in self.links)

    def is_quoted_in(self, line: str, project: str) -> bool:
        """Say whether a line that a project's agent was given is a copy of what is to go."""
        words = "".join(char if char.isalnum() else " " for char in line).split()
        if not (self.notes.isdisjoint(words) and self.turns.isdisjoint(words)):
            return True
        # A line of the summary has no id.
        seen = [note for note in self.removed if note.scope in (GLOBAL, project) and note.text]
        return any(line.removeprefix("- ")[:200] == note.text[:200] for note in seen)
