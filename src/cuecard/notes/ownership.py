"""Which notes are the user's own: made or confirmed by a command, in the file or in the viewer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.model.changes import Change
    from cuecard.model.notes import Note

USER = "user"
STATED = "chat"  # The source of what code took from the user's words.
# The first release's name in the journal for its rule finder, which was mostly wrong.
_OLD_FINDER = "standing instruction"


def _last_written(changes: list[Change]) -> dict[str, Change]:
    return {change.new.id: change for change in changes if change.new}


def users_own(notes: list[Note], changes: list[Change]) -> set[str]:
    written = _last_written(changes)
    return {note.id for note in notes if _is_own(note, written.get(note.id))}


def _is_own(note: Note, last: Change | None) -> bool:
    if note.source == USER or not note.is_ours:
        return True
    if not (last and last.new):
        return note.source != STATED
    is_as_written = last.new.text == note.text and last.new.standing == note.standing
    return last.by == "edit" or not is_as_written


def old_rules(notes: list[Note], changes: list[Change]) -> list[Note]:
    """Return the rules that the first release made by itself, and nobody has looked at since."""
    written = _last_written(changes)
    found = []
    for note in notes:
        last = written.get(note.id)
        is_old = not last or last.by in (_OLD_FINDER, "import")
        if note.is_rule and note.source == STATED and is_old and not _is_own(note, last):
            found.append(note)
    return found
