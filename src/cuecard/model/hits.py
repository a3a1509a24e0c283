"""What a search finds."""

from __future__ import annotations

from cuecard.base.record import Record
from cuecard.model.notes import Note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from cuecard.base.jsontext import Json


class Hit(Record):
    """A note or a past turn that matched a query."""

    kind: Literal["note", "turn"] = "note"
    id: str = ""
    text: str = ""
    date: str = ""
    scope: str = ""
    session: str = ""
    score: float = 0.0
    missing: list[str] = []  # What it names, and the project no longer has.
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


class Within(Record):
    """What a search keeps to. An empty field keeps nothing out."""

    since: float | None = None
    hosts: list[str] = []


class NoteHit(Hit):
    note: Note

    @classmethod
    def of(cls, note: Note, score: float) -> NoteHit:
        return cls(
            note=note,
            score=score,
            id=note.id,
            text=note.text,
            date=note.date,
            scope=note.scope,
            session=note.session,
        )

    def to_json(self) -> Json:
        return {**self.note.public(), **super().to_json()}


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
