"""A note, as MEMORY.md and the journal hold it."""

from __future__ import annotations

from cuecard.base.record import SparseRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.base.jsontext import Json

    # An unconfirmed rule is kept and listed, but neither given nor recalled.
    Standing = Literal["note", "rule", "unconfirmed"]
else:
    Standing = str

# A note's standing is shown as its topic, where people can see and edit it.
STANDING_TOPICS: dict[Standing, str] = {"rule": "always", "unconfirmed": "unconfirmed"}
# They say which note it is and how it stands, so another note's would be wrong for it.
_NOT_MERGED = ("id", "scope", "against", "lines")
_NOT_PUBLIC = ("against", "lines", "plain_topic")


class Note(
    SparseRecord,
    unstored=("standing", "span", "section", "context", "outer_scope", "is_ours", "missing"),
):
    text: str = ""
    topic: str = ""
    plain_topic: str = ""  # The topic that it had as a plain note, while its standing hides that.
    standing: Standing = "note"
    id: str = ""
    scope: str = ""
    source: str = ""
    date: str = ""
    session: str = ""
    turns: list[str] = []
    times: int | None = None  # In how many chats the ledger has heard it.
    cues: list[str] = []
    guards: list[str] = []  # Patterns of the commands that would break a rule,
    guard_paths: list[str] = []  # and of the files.
    against: list[str] = []  # The rules that an unconfirmed one disagrees with.
    lines: list[str] = []  # In the journal: how a hand-written note was typed.
    missing: list[str] = []  # Of a rule about to be given: what it cites that is gone.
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

    def merged_with(self, newer: Note) -> Note:
        """Unite the lists, and fill what is empty from `newer`. Its standing and place stay."""
        merged = self.with_unknown_of(newer)
        for name in self.stored_fields.values():
            if name in _NOT_MERGED:
                continue
            own = getattr(self, name)
            other = getattr(newer, name)
            if isinstance(own, list):
                setattr(merged, name, list(dict.fromkeys(own + other)))
            elif not own:
                setattr(merged, name, other)
        return merged

    def public(self) -> Json:
        """Its fields as users and agents get them, the empty ones too."""
        stored = self.stored_fields.values()
        fields = {name: getattr(self, name) for name in stored if name not in _NOT_PUBLIC}
        return {**fields, "topic": self.label, "always": self.is_rule, "standing": self.standing}

    @classmethod
    def from_json(cls, data: Json) -> Note:
        note = super().from_json(data)
        note.set_label(note.topic)
        return note

    def to_json(self) -> Json:
        return {"text": self.text, **super().to_json(), "topic": self.label}
