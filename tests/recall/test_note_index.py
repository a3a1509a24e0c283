"""A change reuses what was worked out for the other notes. A full rebuild must give the same."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from cuecard.config import projects
from cuecard.model.changes import Change
from cuecard.notes import history, markdown, notebook, undo
from cuecard.notes.index import note_index
from cuecard.search import db
from cuecard.userdata import forget

QUERIES = (
    "SELECT id, text, scope, note, digest FROM notes",
    "SELECT id, words.rowid & 3, words.text FROM words LEFT JOIN notes ON key = words.rowid >> 1",
    "SELECT * FROM triggers",
    "SELECT name, notes FROM scopes",
    "SELECT * FROM hidden",
)
WORDS = ("deploy", "fails", "`make`", "src/app.py", "*.sql", "cache", "Größe", '"id":"n1"', "<b>")


def indexed(world):
    with closing(sqlite3.connect(db.path(note_index.NAME))) as connection:
        found = {query: sorted(connection.execute(query), key=repr) for query in QUERIES}
    folder = world.store / "index"
    for path in [*folder.glob("*.table"), *folder.glob("gates/*")]:
        found[path.name] = path.read_bytes()
    return found


def by_reading_everything():
    """Return what the index should hold, worked out with no note skimmed and no change skipped."""
    notes = notebook.load()
    hidden = history.hidden(history.gone(history.read(), notes), notes)
    in_use = {note.id: note.to_json() for note in notes if note.standing != "unconfirmed"}
    return in_use, {(turn, text) for turn in hidden for text in hidden[turn]}


def held_in(index):
    return {row[0]: json.loads(row[3]) for row in index[QUERIES[0]]}, set(index[QUERIES[-1]])


def rebuilt(world):
    """Index in a new process, which has read nothing yet, and then put the old index back."""
    folder = world.store / "index"
    aside = folder.rename(world.home / "index")
    world.run("search", "deploy")
    found = indexed(world)
    shutil.rmtree(folder)
    aside.rename(folder)
    return found


class User:
    def __init__(self, world, seed):
        self.random = random.Random(seed)
        self.project = projects.find(str(world.project))
        self.file = world.store / "MEMORY.md"

    def text(self):
        return " ".join(self.random.sample(WORDS, 4))

    def some_id(self):
        return self.random.choice(notebook.load()).id

    def remember(self, **fields):
        note = notebook.new(self.text(), self.project.tag, "agent")
        turn = f"t{self.random.randrange(99)}"
        note = note.replace(cues=self.random.sample(WORDS, 2), turns=[turn], **fields)
        notebook.remember([note], self.project)

    def guard(self):
        self.remember(standing="rule", guards=["npm *"], guard_paths=["dist/*"])

    def reword(self):
        notebook.rewrite(self.some_id(), self.text())

    def set_standing(self):
        notebook.rewrite(self.some_id(), "", self.random.choice(["rule", "note", "unconfirmed"]))

    def forget(self):
        forget.notes([self.some_id()])

    def forget_and_undo(self):
        note = self.random.choice(notebook.load())
        forget.notes([note.id])
        undo.undo([note.scope])

    def supersede(self, *, keeps_turns=False):
        def edit(draft):
            old = self.random.choice([note for note in draft.notes if note.turns])
            new = notebook.new(f"now {self.text()}", old.scope, "learned")
            new = new.replace(topic="builds", turns=old.turns if keeps_turns else ["t100"])
            draft.replace(old, new, Change(op="supersede", kind="fact"))

        notebook.change("consolidate", edit)

    def supersede_from_the_same_turn(self):
        self.supersede(keeps_turns=True)

    def crash_after_the_write(self):
        crash = mock.patch.object(history, "confirm", side_effect=KeyboardInterrupt)
        with crash, pytest.raises(KeyboardInterrupt):
            self.forget()
        self.remember()

    def edit_by_hand(self, edit):
        lines = self.file.read_text(encoding="utf-8").split("\n")
        at = self.random.choice(notebook.load()).span[0]
        lines[at : at + 1] = edit(lines[at])
        self.file.write_text("\n".join(lines), encoding="utf-8")
        # A hook may catch up with the edit, or else a change comes first.
        self.random.choice([note_index.refresh, self.remember, self.set_standing])()

    def damage_a_comment(self):
        self.edit_by_hand(lambda line: [line.replace("} -->", " -->")])

    def delete_a_line(self):
        self.edit_by_hand(lambda line: [])

    def copy_a_line(self):
        self.edit_by_hand(lambda line: [line, line])

    def continue_a_line(self):
        self.edit_by_hand(lambda line: [line, f"  - {self.text()}"])

    def type_a_note(self):
        self.edit_by_hand(lambda line: [f"- {self.text()}", line])

    def move_typed_notes(self):
        text = self.file.read_text(encoding="utf-8")
        heading = f"### shop {markdown.comment({'scope': self.project.tag})}"
        other = f"### blog {markdown.comment({'scope': 'name:blog'})}"
        self.file.write_text(text.replace(heading, other), encoding="utf-8")
        note_index.refresh()


@pytest.mark.parametrize("seed", range(2))
def test_the_index_after_each_change_equals_a_full_rebuild(world, seed):
    world.run("remember", "Use bun")
    user = User(world, seed)
    for _ in range(6):
        user.remember()
    user.type_a_note()
    steps = [
        user.remember,
        user.guard,
        user.reword,
        user.set_standing,
        user.forget,
        user.forget_and_undo,
        user.supersede,
        user.supersede_from_the_same_turn,
        user.crash_after_the_write,
        user.damage_a_comment,
        user.delete_a_line,
        user.copy_a_line,
        user.continue_a_line,
        user.type_a_note,
    ]
    user.random.shuffle(steps)
    for step in [user.move_typed_notes, *steps]:
        step()
        index = indexed(world)
        assert index == rebuilt(world), step.__name__
        assert held_in(index) == by_reading_everything(), step.__name__
        notes = notebook.load()
        assert history.removed(notes) == history.gone(history.read(), notes), step.__name__


def test_a_note_that_was_read_can_be_changed_without_changing_the_next_reading():
    lines = ["- **[always]** Use bun"]
    markdown.parse(lines)[0].scope = "name:shop"
    assert markdown.parse(lines)[0].scope == ""


def test_a_change_from_a_live_note_to_a_lost_one_is_read():
    old = notebook.new("Use npm", "global", "user")
    new = notebook.new("Use bun", "global", "user")
    history.confirm([Change(batch="b", op="supersede", old=old, new=new)])
    assert [removal.note.text for removal in history.removed([old])] == ["Use bun"]
