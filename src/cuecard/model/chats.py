"""A chat while it runs."""

from __future__ import annotations

from cuecard.base.record import Record
from cuecard.model.hits import Hit


class Sharing(Record, camel_case=True):
    """What an upload must remember of the settings that it was queued under."""

    account: str = ""
    tag: str = ""
    since: str = ""  # When the key was saved.
    signal_extraction: bool = False
    signal_keywords: list[str] = []
    signal_turns_before: int = 1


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
    has_ended: bool = False
    compacted_at: str = ""  # Its turns from before then are no longer in the agent's context.
    topics: list[str] = []  # The stems of what was said in it, before the prompt in hand.
    depth: int = 0  # How many prompts that was.
    open: bool = False  # The turn in hand has not ended.
    earlier_turn: str = ""  # The one before it, if that had not ended when this one began.
    asked_at: float = 0.0
    handled: list[str] = []  # Recent events, to notice one that comes twice.
    # What the agent is owed.
    start_owed: str = "new"  # Why the opening is due, if it is.
    start_offered: bool = False  # It was tried on a route that may not carry it.
    profile_owed: bool = False
    notices_owed: bool = False
    rules_owed: list[str] = []  # Those that the opening had no room for.
    rule_news: list[str] = []  # Those that were added, reworded or dropped elsewhere.
    hits: list[Hit] = []
    hint: str = ""
    lookup: str = ""  # The file that Supermemory's results will arrive in.
    # What it has had.
    start_given: str = ""
    start_text: str = ""  # A hash of the opening that its context holds.
    start_at: float = 0.0
    rules_stamp: str = ""  # Of the table of rules, when they were last compared.
    rules_known: dict[str, str] = {}  # A hash of each one's words then, by its id.
    rules_made: list[str] = []  # Those that its own tool calls have changed since.
    rules_of_others: list[str] = []  # New ones that were said in another chat.
    team_stamp: str = ""  # Of the team's file, when it was last read.
    team_known: list[str] = []  # The ids of its lines then.
    shown: list[str] = []  # Ids of notes and turns, and of those turns' chats.
    seen: list[str] = []  # Hashes of Supermemory's results.
    refused: list[str] = []  # Hashes of the calls that a guard has stopped.
