"""Seeded properties of the notes: any sequence of acts, and any Markdown file."""

import os
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cuecard.base import jsontext
from cuecard.base.errors import CuecardError
from cuecard.config.projects import Project
from cuecard.notes import notebook, undo
from cuecard.userdata import export, forget, restore

PROJECTS = [Project(tag=f"repo_{name}", name=name) for name in ("shop", "blog")]
ACTS = ["remember", "remember", "edit", "forget", "undo", "redo", "move"]


def seeded(examples):
    options = {"suppress_health_check": list(HealthCheck), "database": None, "deadline": None}
    return settings(derandomize=True, max_examples=examples, **options)


@contextmanager
def new_store():
    """Without git, which would only make this slow."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, PATH=""):
        os.environ["CUECARD_HOME"] = f"{folder}/0"
        yield Path(folder)


def ids_by_text(project):
    return {note.text: note.id for note in notebook.load() if note.scope in project.scopes}


class Expected:
    """A project's texts, with the states before and after."""

    def __init__(self):
        self.now, self.past, self.future = frozenset(), [], []

    def change(self, texts):
        self.past.append(self.now)
        self.now, self.future = frozenset(texts), []

    def step(self, source, target):
        if source:
            target.append(self.now)
            self.now = source.pop()


def move_to_a_new_store(folder, number):
    backup = folder / f"{number}.jsonl"
    backup.write_text("".join(jsontext.dumps(line) + "\n" for line in export.lines()), "utf-8")
    os.environ["CUECARD_HOME"] = str(folder / str(number))
    restore.restore(str(backup)), restore.restore(str(backup))


@seeded(60)
@given(
    st.lists(st.tuples(st.sampled_from(ACTS), st.integers(0, 1), st.integers(0, 9)), max_size=14)
)
def test_any_sequence_keeps_what_a_simple_model_says(steps):
    models = [Expected(), Expected()]
    with new_store() as folder:
        for number, (act, which, pick) in enumerate(steps, 1):
            project, model, text = PROJECTS[which], models[which], f"fact {number}"
            old = sorted(model.now)[pick % len(model.now)] if model.now else ""
            if act == "remember":
                notebook.remember([notebook.new(text, project.tag, "user")], project)
                model.change({*model.now, text})
            elif act == "edit" and old:
                notebook.rewrite(ids_by_text(project)[old], text)
                model.change(model.now - {old} | {text})
            elif act == "forget" and old:
                forget.notes([ids_by_text(project)[old]])
                model.change(model.now - {old})
            elif act in ("undo", "redo"):
                with suppress(CuecardError):
                    getattr(undo, act)(project.scopes)
                stacks = (model.past, model.future)
                model.step(*(stacks if act == "undo" else stacks[::-1]))
            elif act == "move":
                move_to_a_new_store(folder, number)
            assert [set(ids_by_text(one)) for one in PROJECTS] == [one.now for one in models]


LINES = [
    "", "---", "title: x", "# Title", "## preferences", "## projects", "### Deploy", "- bullet",
    "  - nested", "1. first", "prose", "```", "~~~", "# comment", "<!--", "-->", "=======",
    "> quote", "| a | b |", "\t- tabbed", "- **[always]** rule", "trailing  ",
]  # fmt: skip


@seeded(150)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=12), st.sampled_from(["\n", "\r\n"]))
def test_any_markdown_file_survives_a_write(lines, newline):
    lines = [*lines, "the end"]
    with new_store() as folder:
        path = folder / "0/MEMORY.md"
        path.parent.mkdir()
        path.write_bytes(newline.join([*lines, ""]).encode())
        before = [(note.text, note.scope) for note in notebook.load()]
        (added,) = notebook.remember([notebook.new("new", "repo_shop", "user")], PROJECTS[0])
        written = iter(path.read_bytes().decode().split(newline))
        assert all(line in written for line in lines)
        after = [(note.text, note.scope) for note in notebook.load()]
        after.remove((added.text, added.scope))
        assert after == before
