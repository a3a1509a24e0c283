"""One question from the page. Lists are answered a page at a time."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TypeVar

from cuecard.base.jsontext import Json
from cuecard.base.record import Record
from cuecard.base.text import unique
from cuecard.config.projects import Project
from cuecard.model.notes import Note
from cuecard.search import terms
from cuecard.viewer.catalogue import Catalogue

T = TypeVar("T")
_PAGE = 50


class Request(Record):
    fields: dict[str, str]
    project: Project
    catalogue: Catalogue

    @functools.cached_property
    def notes(self) -> list[Note]:
        """Most changes do without, as reading thousands takes a while."""
        return self.catalogue.notes()

    def text(self, name: str) -> str:
        return self.fields.get(name, "")

    def lines(self, name: str) -> list[str]:
        return unique(map(str.strip, self.text(name).split("\n")))

    @property
    def words(self) -> list[str]:
        return self.text("q").lower().split()

    @property
    def roots(self) -> list[str]:
        """So that "refunds" finds "refund" too. A name or a path must match as it was typed."""
        return [terms.uninflected(word) if word.isalpha() else word for word in self.words]

    def is_found_in(self, text: str) -> bool:
        return all(word in text.lower() for word in self.words)

    def notes_here(self) -> list[Note]:
        scopes = self.project.scopes
        return [note for note in self.notes if note.scope in scopes]

    @property
    def wants_ids(self) -> bool:
        """For "Select all": the ids of the whole list, in the place of a page."""
        return bool(self.text("ids"))

    def page(self, found: list[T], shown: Callable[[T], Json]) -> Json:
        start = int(self.text("offset") or 0)
        end = start + max(_PAGE, int(self.text("limit") or 0))
        return {"total": len(found), "items": [shown(item) for item in found[start:end]]}


Routes = dict[str, Callable[[Request], object]]
