"""What the user wants gone."""

from __future__ import annotations

from cuecard.base.record import Record
from cuecard.model.notes import Note
from cuecard.model.scopes import GLOBAL


class Erasure(Record):
    """What is to be gone. The owner of each area of the store takes its part out."""

    projects: set[str] = set()  # Tags, and the other scopes that their notes may have.
    sessions: set[str] = set()  # Whole chats.
    turns: set[str] = set()
    before: str = ""  # Working files older than this.
    chat_files: list[str] = []  # The files that hold those chats and turns.
    touched_sessions: set[str] = set()  # The chats that lose only some turns.
    turns_beside: set[str] = set()  # All of those files': a chat is handed on under any one id.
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
        if not self.turns_beside.isdisjoint(words):
            return True
        # A line of the summary has no id.
        seen = [note for note in self.removed if note.scope in (GLOBAL, project) and note.text]
        return any(line.removeprefix("- ")[:200] == note.text[:200] for note in seen)
