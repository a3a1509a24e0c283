"""Seeded property tests of the readers, the note format and redaction."""

import functools
import json
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.secrets import planted
from support.world import ROOT, SAMPLE_FOLDERS, SAMPLES, write

from cuecard import hosts
from cuecard.base.redact import redact
from cuecard.base.text import one_line
from cuecard.chats import outright
from cuecard.hosts.turn_building import Row
from cuecard.model.changes import Change
from cuecard.model.notes import Note
from cuecard.notes import editors, history, markdown, notebook

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
PIECES = ["<!-- cuecard ", "-->", "**[x]**", "- ", "\n", "# ", "\\", "<", "a", "`", '"', "{", " "]
awkward = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "text", "content"]), inner)
    ),
    max_leaves=6,
)


@functools.cache
def sample(host):
    whole = (SAMPLES / SAMPLE_FOLDERS[host] / "transcript.jsonl").read_bytes()
    if host in ("gemini", "copilot"):  # These have one turn.
        whole += re.sub(rb'("id": ?")', rb"\1x", whole.replace(b"we deploy", b"we release"))
    return whole


def read(host, data, offset=0):
    path = write(Path.home() / "transcript.jsonl", data)
    turns = list(hosts.load(host).transcripts.turns(str(path), offset))
    path.unlink()
    return turns


@functools.cache
def turns_in_sample(host):
    return read(host, sample(host))


@functools.cache
def telling_rows(host):
    """Return the numbers of the sample's rows that say something to its reader."""
    reader = hosts.load(host).transcripts
    rows = map(json.loads, sample(host).splitlines())
    return [number for number, row in enumerate(rows) if reader.read(row) != Row()]


@pytest.mark.parametrize("host", SAMPLE_FOLDERS)
@seeded
@given(data=st.data())
def test_a_cut_transcript_resumes_to_the_same_turns(host, data):
    whole = sample(host)
    early = read(host, whole[: data.draw(st.integers(0, len(whole)))])
    resumed = early[:-1] + read(host, whole, early[-1].offset if early else 0)
    assert [(t.user, t.replies, t.trace) for t in resumed] == [
        (t.user, t.replies, t.trace) for t in turns_in_sample(host)
    ]


@pytest.mark.parametrize("host", SAMPLE_FOLDERS)
@seeded
@given(data=st.data())
def test_a_row_with_any_field_replaced_costs_no_other_turn(host, data):
    lines = sample(host).splitlines()
    number = data.draw(st.sampled_from(telling_rows(host)))
    row = held = json.loads(lines[number])
    while True:
        key = data.draw(st.sampled_from(list(held) if isinstance(held, dict) else range(len(held))))
        if not (isinstance(held[key], (dict, list)) and held[key] and data.draw(st.booleans())):
            break
        held = held[key]
    held[key] = data.draw(values)
    lines[number] = json.dumps(row).encode()
    found = {turn.user for turn in read(host, b"\n".join(lines))}
    assert found & {turn.user for turn in turns_in_sample(host)}


@seeded
@given(st.lists(st.tuples(awkward.filter(one_line), st.lists(awkward, max_size=3)), max_size=4))
def test_notes_come_back_as_they_were_written(pairs):
    written = [
        Note(id=f"n{n}", text=one_line(text), scope="global", topic="t", source="user", cues=cues)
        for n, (text, cues) in enumerate(pairs)
    ]
    text = markdown.TEMPLATE + "\n".join(map(markdown.render, written))
    assert [note.to_json() for note in markdown.parse(text.split("\n"))] == [
        note.to_json() for note in written
    ]


@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n- ", "\n* "),
        lambda text: "My notes\n========\n\n" + text.replace("\n- ", "\n\n- "),
    ],
    ids=["bom-crlf", "utf-16", "stars", "title-and-blanks"],
)
def test_an_untidy_registry_reads_like_the_clean_one(world, untidy):
    text = (SAMPLES / "cursor-memory-home/MEMORY.md").read_text("utf-8")
    write(world.store / "MEMORY.md", text)
    clean = [note.to_json() for note in notebook.load()]
    write(world.store / "MEMORY.md", untidy(text))
    assert [note.to_json() for note in notebook.load()] == clean


@seeded
@given(st.integers(), st.text(max_size=30), st.text(max_size=30), st.data())
def test_a_secret_goes_whatever_stands_around_it(seed, before, after, data):
    text, value = data.draw(st.sampled_from(planted(seed)))
    once = redact(f"{before} {text} {after}")
    assert value not in once
    assert redact(once) == once


@seeded
@given(awkward | st.text())
def test_a_rule_is_always_the_users_own_words(text):
    message = f"{text}\nFrom now on, use tabs. {text}"
    for rule in outright.find(message):
        assert rule.text in one_line(message)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a CPU limit")
@pytest.mark.parametrize(
    "unit",
    [
        "password=",
        "password",
        "token: a ",
        "://a:",
        "://",
        "eyJ",
        "eyJaaaaaaa.",
        "sk-",
        "<private>",
        "-----BEGIN PRIVATE KEY",
        "mysql ",
        "bearer ",
        "curl  -u ",
        "cookie: a",
        "_key=a(",
        "secret is ",
        "SG.",
        "--pass ",
        "1:AA",
    ],
)
def test_redaction_is_linear(unit):
    """A quadratic pattern would take billions of steps, so the cap is no test of speed."""
    code = (
        "import resource,sys;resource.setrlimit(resource.RLIMIT_CPU,(5,5));"
        "from cuecard.base.redact import redact;u=sys.argv[1];redact(u*(300_000//len(u)))"
    )
    assert subprocess.run([sys.executable, "-c", code, unit], cwd=ROOT / "src").returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "", "\u4e0a", "\u0a05"])
def test_only_a_file_that_breaks_off_is_waited_for(world, monkeypatch, encoding, end):
    path = write(world.store / "MEMORY.md", f"\ufeff- Use tabs{end}".encode(encoding))
    sleep = Mock(side_effect=lambda seconds: os.utime(path, (1e9, 1e9)))
    monkeypatch.setattr(editors, "time", Mock(monotonic=time.monotonic, sleep=sleep))
    editors.await_save(str(path))
    assert sleep.called == (end not in ("\n", "\r\n", "\r"))


class Editor:
    """Saves in place. It stops part of the way, and goes on when someone waits for it."""

    def __init__(self, path):
        self.path = path
        self.file = None
        self.rest = b""

    def begin(self, typed, share):
        self.finish()
        buffer = self.path.read_bytes() + f"- {typed}\n".encode()
        cut = int(len(buffer) * share)
        self.file = self.path.open("wb", buffering=0)
        self.file.write(buffer[:cut])
        self.rest = buffer[cut:]

    def finish(self, seconds=0):
        if self.file:
            self.file.write(self.rest)
            self.file.close()
            self.file = None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
@pytest.mark.parametrize("seed", range(4))
def test_no_order_of_hand_edits_half_saves_and_our_changes_loses_a_note(world, monkeypatch, seed):
    chance = random.Random(seed)
    editor = Editor(world.store / "MEMORY.md")
    monkeypatch.setattr(editors, "time", Mock(monotonic=time.monotonic, sleep=editor.finish))
    monkeypatch.setenv("PATH", "")  # Without git, a change takes a few milliseconds.
    expected = set()

    def type_note():
        text = f"typed {chance.random()}"
        editor.begin(text, chance.choice([0, chance.random(), 1]))
        expected.add(text)

    def change(text, *, is_interrupted=False, removes=False):
        interruptions = [type_note] if is_interrupted else []

        def edit(draft):
            while interruptions:
                interruptions.pop()()
            if removes:
                (note,) = [note for note in draft.notes if note.text == text]
                draft.remove(note, Change(op="forget"))
            else:
                draft.add(notebook.new(text, "global", "user"), Change(op="add"))

        notebook.change("test", edit)
        expected.symmetric_difference_update({text})

    change("first")
    for step in range(40):
        act = chance.choice(["save", "half save", "add", "remove"])
        is_interrupted = chance.random() < 0.3
        if act in ("save", "half save"):
            type_note()
        elif act == "remove" and expected:
            change(chance.choice(sorted(expected)), is_interrupted=is_interrupted, removes=True)
        else:
            change(f"ours {step}", is_interrupted=is_interrupted)
        if act == "save":
            editor.finish()
    editor.finish()
    assert sorted(note.text for note in notebook.load()) == sorted(expected)
    assert [one for one in history.read() if one.by == history.BY_HAND] == []
