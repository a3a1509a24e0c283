"""What the page may ask about notes, and do to them."""

from __future__ import annotations

from cuecard.viewer import editing, notes, project_list
from cuecard.viewer.requests import Routes

READS: Routes = {
    "projects": project_list.listing,
    "notes": notes.listing,
    "forgotten": notes.forgotten,
    "why": notes.details,
}
CHANGES: Routes = {
    "edit": editing.save,
    "standing": editing.set_standing,
    "forget": editing.forget_them,
    "restore": editing.restore,
    "undo": editing.take_back,
}
