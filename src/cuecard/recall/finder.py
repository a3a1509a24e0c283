"""Finding a project's past turns, and putting what was found into words."""

from __future__ import annotations

import os

from cuecard.base.redact import redact
from cuecard.chats import turn_search
from cuecard.model.hits import TurnHit
from cuecard.model.scopes import GLOBAL
from cuecard.notes.citations import marks
from cuecard.notes.index import opening_table
from cuecard.search import db, terms
from cuecard.store import redaction_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from cuecard.config.projects import Project
    from cuecard.model.hits import Hit, Within
    from cuecard.search.queries import Query


_SPARE_TURNS = 5  # In case some are hidden.


def turns(
    query: Query, project: Project, limit: int, within: Within | None = None
) -> Iterator[TurnHit]:
    """Yield the best turns, less their text."""
    if not db.is_built(project.tag):
        return
    package = project.workspace[len(project.root) + 1 :].replace(os.sep, "/")
    with db.Open(project.tag) as connection:
        where = turn_search.rows_within(connection, within) if within else ""
        most = limit + _SPARE_TURNS
        hits = turn_search.rank(connection, query, most, project.branch, package, where)
    hidden = opening_table.hidden_turns()
    for hit in hits:
        hit.scope = project.tag
        if limit and (hit.id not in hidden or _still_matches(hit)):
            limit -= 1
            yield hit


def turns_holding(text: str, project: Project, most_chats: int) -> list[TurnHit]:
    """Return the turns with a text's words in a row, less their text. None, if it is not rare."""
    if not db.is_built(project.tag):
        return []
    with db.Open(project.tag) as connection:
        hits = turn_search.holding(connection, terms.words(text), most_chats)
    return [hit.replace(scope=project.tag) for hit in hits]


def is_rare(text: str, project: Project, most_chats: int) -> bool:
    if not db.is_built(project.tag):
        return True
    with db.Open(project.tag) as connection:
        return turn_search.rare_rows(connection, terms.words(text), most_chats) is not None


def _still_matches(hit: TurnHit) -> bool:
    """Say whether a turn was found for more than the sentences that are hidden of it."""
    left = with_text(hit.replace(), settled=False)
    stems = terms.stems(f"{left.user} {left.reply} {left.ending} {left.trace}")
    held = sum(worth for word, worth in hit.words.items() if terms.stem(word) in stems)
    return 2 * held > sum(hit.words.values())


def with_text(hit: TurnHit, *, settled: bool) -> TurnHit:
    """Read a turn's text. With `settled`, a failed attempt gives way to the one that worked."""
    from cuecard.notes import sayings  # Most prompts get nothing, and are spared these.
    from cuecard.recall import fixes

    with db.Open(hit.scope) as connection:
        turn_search.read_text(connection, hit)
        found = fixes.settled(connection, hit) if settled and not hit.remark else hit
    said = [
        text for texts in opening_table.hidden_among([hit.id, found.id]).values() for text in texts
    ]
    parts = ("user", "reply", "trace", "ending")
    texts = {part: sayings.without(getattr(found, part), said) for part in parts}
    if redaction_mark.is_behind():  # Before an excerpt parts a secret from its name.
        texts = {part: redact(text) for part, text in texts.items()}
    return found.replace(**texts)


def labelled(hit: Hit, project: Project | None) -> Hit:
    """Add what the reader must know of a hit: another branch, and files that are gone."""
    from cuecard.recall import excerpts

    if isinstance(hit, TurnHit):
        if project:
            hit.missing = excerpts.missing_changes(hit, project)
        if project and hit.branch not in ("", project.branch):
            hit.remark = hit.remark or f"on branch {hit.branch}"
    elif project and hit.scope != GLOBAL:
        hit.scope = project.tag
    if hit.kind == "note":
        hit.missing = marks.read().of(hit.id, hit.text)
    return hit
