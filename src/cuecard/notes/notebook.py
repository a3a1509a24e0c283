"""Reading and changing the notes. Every change goes through `change`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from cuecard.base import clock, files
from cuecard.base.digest import sha
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json, first_str, strings
from cuecard.base.limits import NOTE_CHARS
from cuecard.base.redact import redact
from cuecard.base.text import gist, one_line, unique
from cuecard.config.projects import Project
from cuecard.model.changes import Change
from cuecard.model.erasures import Erasure
from cuecard.model.notes import Note, Standing
from cuecard.model.scopes import GLOBAL
from cuecard.notes import editors, form, history, markdown, ownership, scoping, summary, versions
from cuecard.notes.drafts import Draft
from cuecard.notes.index import note_index
from cuecard.store import layout, locks, root

T = TypeVar("T")

MOST_CUES = 40
CUE_CHARS = 80
_GUARD_CHARS = 200


def load() -> list[Note]:
    notes = markdown.parse(markdown.lines_of(files.read_typed(layout.NOTES.path())))
    scoping.assign(notes)
    return notes


def last_saved() -> list[Note]:
    """Return the notes as git last had them, fit for the journal."""
    lines = markdown.lines_of(versions.notes_at(versions.head()))
    notes = markdown.parse(lines)
    scoping.assign(notes)
    for note in notes:
        note.text = redact(note.text)
        note.lines = [] if note.is_ours else list(map(redact, markdown.typed_lines(lines, note)))
    return notes


def new(text: str, scope: str, source: str, *, standing: Standing = "note") -> Note:
    """Make a note from untrusted text."""
    if len(text) > NOTE_CHARS:
        raise CuecardError(f"a note holds at most {NOTE_CHARS:,} characters: split this one")
    text = one_line(redact(text))
    if not text:
        raise CuecardError("the note is empty")
    return Note(
        id="n" + sha(f"{scope}\n{gist(text)}", 10),
        text=text,
        scope=scope,
        standing=standing,
        source=source,
        date=clock.iso(),
    )


def filled(note: Note, given: Json) -> Note:
    """Set the form's fields from untrusted values. One that is not given is left empty."""
    note = note.replace(**{field.name: _value_of(field, given) for field in form.FIELDS})
    note.cues = clean_cues(note.cues)
    set_guards(note, note.guards, note.guard_paths)
    return note


def _value_of(field: form.Field, given: Json) -> str | list[str]:
    if field.kind == "text":
        return one_line(redact(first_str(given, field.name)))
    return listed_in(given.get(field.name))


def listed_in(given: object) -> list[str]:
    """Read cues or ids given as a list, or as one string with commas."""
    return unique(map(str.strip, given.split(",") if isinstance(given, str) else strings(given)))


def clean_cues(cues: Sequence[str]) -> list[str]:
    redacted = redact("\n".join(cues[:MOST_CUES])).split("\n")
    return unique(one_line(cue)[:CUE_CHARS] for cue in redacted)


def set_guards(note: Note, commands: Sequence[str], paths: Sequence[str]) -> None:
    patterns = [one_line(redact(pattern)) for pattern in [*commands, *paths]]
    if patterns and not note.is_rule:
        raise CuecardError("only a standing rule can have a guard: add `always`")
    for pattern in patterns:
        if not pattern.strip("* ") or "`" in pattern or len(pattern) > _GUARD_CHARS:
            raise CuecardError(
                f"a guard needs some text beside `*`, no backtick, and at most {_GUARD_CHARS} "
                "characters"
            )
    note.guards = unique(patterns[: len(commands)])
    note.guard_paths = unique(patterns[len(commands) :])


def change(by: str, edit: Callable[[Draft], T], *, then: Callable[[], object] | None = None) -> T:
    """Apply `edit` to the file as it is now, as one commit. `then` runs just before that."""
    root.prepare()
    with locks.lane("notes"):
        editors.await_save(layout.SUMMARY.path())  # So that both files change, or neither.
        draft, result = _save(by, edit)
        if then:
            then()
        if draft.is_changed or then:
            summary.update(draft.changes, list(draft.entries.values()))
            _commit_and_index(f"{by.capitalize()}: {len(draft.changes)} changed")
        else:
            note_index.refresh()
    return result


def _commit_and_index(message: str) -> None:
    """Each reads all of MEMORY.md, and neither needs the other."""
    with ThreadPoolExecutor(1) as pool:
        committing = pool.submit(versions.commit, message)
        note_index.refresh()
        committing.result()


def _save(by: str, edit: Callable[[Draft], T]) -> tuple[Draft, T]:
    path = layout.NOTES.path()
    tries = editors.tries(path)
    while True:
        stamp = next(tries)
        draft = Draft(by)
        if files.stamp(path) != stamp:
            continue  # The notes that half a file lacks were not deleted.
        history.recover(draft.skimmed)
        history.note_deletions(draft.skimmed, last_saved)
        result = edit(draft)
        if not draft.is_changed:
            return draft, result
        history.announce(draft.changes)
        # If an editor saved meanwhile, start again from its text.
        if files.write(path, draft.text(), unless_changed=stamp):
            history.confirm(draft.changes)
            return draft, result


def remember(notes: list[Note], project: Project) -> list[Note]:
    """Add notes. One that is there already is kept, with any new cues or standing."""
    own_scopes = project.own_scopes
    return change("remember", lambda draft: [add_once(draft, n, own_scopes) for n in notes])


def add_once(draft: Draft, note: Note, own_scopes: list[str]) -> Note:
    note = markdown.worded(note, note.text)  # Or `undo` would not know the note.
    known = draft.same_as(note, [GLOBAL] if note.scope == GLOBAL else own_scopes)
    if not known:
        draft.add(note, Change(op="add"))
        return note
    merged = known.merged_with(note)
    merged.cues = clean_cues(merged.cues)
    is_claimed = note.is_rule and note.source == ownership.USER and known.source != markdown.BY_HAND
    is_settled = known.standing == "unconfirmed" or (note.is_rule and not known.is_rule)
    if is_claimed or is_settled:
        merged = merged.replace(
            text=note.text, standing=note.standing, source=note.source, against=[], is_ours=True
        )
    is_said_again = known.is_rule and note.source in (ownership.USER, "agent")
    merged.date = note.date if is_settled or is_said_again else known.date  # The newest rule wins.
    if is_said_again and ownership.users_own([known], history.read(holding=known.id)):
        merged.source = ownership.USER  # Once we have rewritten its line, only this shows it.
    # New cues alone are not worth a line in the journal, or a rewrite of a hand-written line.
    if merged.replace(cues=known.cues) != known:
        draft.replace(known, merged, Change(op="update"))
    elif merged.cues != known.cues:
        draft.annotate(known.replace(cues=merged.cues))
    return draft.find(known.id)


def rewrite(note_id: str, text: str = "", standing: Standing | None = None) -> str:
    """Change a note's words or its standing, which makes it the user's own. Return the batch."""

    def edit(draft: Draft) -> str:
        old = draft.find(note_id)
        note = old if standing and not text else reworded(old, text)
        settle(draft, old, note.replace(standing=standing or old.standing))
        return draft.batch

    return change("edit", edit)


def reworded(note: Note, text: str) -> Note:
    """Give a note untrusted words. They may hold guards, as `list` shows those in the text."""
    return markdown.worded(note, new(text, note.scope, note.source).text)


def settle(draft: Draft, old: Note, note: Note) -> None:
    """Put the user's version in a note's place."""
    against = note.against if note.standing == "unconfirmed" else []
    own = note.replace(is_ours=True, source=ownership.USER, against=against)
    draft.replace(old, own, Change(op="update"))


def erase(erasure: Erasure) -> None:
    """Remove the notes that it takes, and add them to it, so that their copies go too."""

    def edit(draft: Draft) -> list[Note]:
        found = list(filter(erasure.takes_note, draft.notes))
        for note in found:
            draft.remove(note, Change(op="forget"))
        return found

    names = [scope.removeprefix("name:") for scope in erasure.projects]
    for note in change("forget", edit, then=lambda: summary.drop_projects(names)):
        erasure.notes.add(note.id)
        erasure.removed.append(note)
