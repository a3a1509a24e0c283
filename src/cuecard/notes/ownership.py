"""Which notes are the user's own: made or confirmed by a command, in the file or in the viewer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.changes import Change
    from cuecard.model.notes import Note

USER = "user"
LEARNED = "learned"
STATED = "chat"  # The source of what code took from the user's words.


def users_own(notes: list[Note], changes: list[Change]) -> set[str]:
    written = {change.new.id: change for change in changes if change.new}
    return {note.id for note in notes if _is_own(note, written.get(note.id))}


def _is_own(note: Note, last: Change | None) -> bool:
    if note.source == USER or not note.is_ours:
        return True
    if not (last and last.new):
        return note.source != STATED
    is_as_written = last.new.text == note.text and last.new.standing == note.standing
    return last.by == "edit" or not is_as_written
