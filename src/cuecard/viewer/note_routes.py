"""What the page may ask about notes, and do to them."""

from __future__ import annotations

from cuecard.viewer import editing, notes, project_list, review, saving
from cuecard.viewer.requests import Routes

READS: Routes = {
    "projects": project_list.listing,
    "notes": notes.listing,
    "forgotten": notes.forgotten,
    "why": notes.details,
    "batches": editing.samples,
    "review": review.listing,
    "waiting": review.details,
}
CHANGES: Routes = {
    "edit": saving.save,
    "standing": editing.set_standing,
    "forget": editing.forget_them,
    "restore": editing.restore,
    "undo": editing.take_back,
    "settle": review.settle,
}
