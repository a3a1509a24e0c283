"""Recall, silence and standing instructions, through the product's code, beside plain bm25."""

import json
import re
import sqlite3
from contextlib import closing
from statistics import mean

from bench import ROOT, public_sets, stores
from bench.stores import PROJECTS
from cuecard.learn import instructions
from cuecard.memory import recall
from cuecard.memory.vocabulary import STOP


def bm25(documents, questions):
    """Return the baseline's ranked ids and scores for each question."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE d USING fts5(id UNINDEXED, text, tokenize='porter unicode61')"
        )
        db.executemany("INSERT INTO d VALUES(?, ?)", documents)
        words = ({*re.findall(r"\w+", question.lower())} - STOP or {"x"} for question in questions)
        queries = (" OR ".join(f'"{word}"' for word in found) for found in words)
        return [
            db.execute("SELECT id, -rank FROM d(?) ORDER BY rank LIMIT 5", (q,)).fetchall()
            for q in queries
        ]


def baseline_hit(*, cues):
    """Hit at the one cut-off that gives 0.85 silence."""
    rows = []
    for found in PROJECTS:
        documents = [(m["id"], " ".join([m["text"], *m["cues"] * cues])) for m in found["memories"]]
        rows += zip(found["prompts"], bm25(documents, [p["text"] for p in found["prompts"]]))
    noise = sorted(hits[0][1] if hits else 0 for prompt, hits in rows if not prompt["relevant"])
    cut = noise[round(0.85 * len(noise)) - 1]
    return mean(
        any(i in p["relevant"] and s > cut for i, s in hits) for p, hits in rows if p["relevant"]
    )


def prompt_recall(projects=PROJECTS, *, cues=True, keep=None, fill=None):
    """Return hit, silence, and notes a prompt. `keep` cuts the notes; `fill` adds to the store."""
    hits, silent, sizes = [], [], []
    for found in projects:
        with stores.scratch() as world:
            ids = stores.add_notes(world, found["memories"][:keep], cues=cues)
            if fill:
                fill(world, found)
            for prompt in found["prompts"]:
                given = recall.for_prompt(prompt["text"], world.place, [])
                sizes.append(sum(hit["kind"] == "note" for hit in given))
                if not prompt["relevant"]:
                    silent.append(not given)
                elif set(prompt["relevant"]) & set(ids.values()):
                    hits.append(any(ids.get(hit["id"]) in prompt["relevant"] for hit in given))
    return mean(hits), mean(silent), mean(sizes)


def add_10_000_notes(world, own):
    prose = stores.prose_of([found for found in PROJECTS if found is not own])
    stores.add_notes(world, prose.notes(10_000 - len(own["memories"])))


def standing_instructions(messages):
    found = [(m, " ".join(instructions.find(m["text"])).lower()) for m in messages]
    right = sum(
        m["durable"] and bool(text) and all(s.lower() in text for s in m["must_contain"])
        for m, text in found
    )
    return right / sum(m["durable"] for m in messages), right / sum(bool(text) for _, text in found)


def first_hits(haystacks):
    ours, plain = [], []
    for haystack in haystacks:
        questions, golds = zip(*haystack.questions)
        documents = [(s.id, " ".join(text for _, text in s.messages)) for s in haystack.sessions]
        plain += [
            bool(hits) and hits[0][0] in gold
            for hits, gold in zip(bm25(documents, questions), golds)
        ]
        with stores.scratch() as world:
            stores.add_sessions(world, haystack.sessions)
            for question, gold in haystack.questions:
                ours.append(
                    any(hit["session"] in gold for hit in recall.search(question, [world.place], 1))
                )
    return ours, plain


def turns_recalled(haystack):
    """Return how often a question, as a prompt, is given a turn of a chat that answers it."""
    with stores.scratch() as world:
        stores.add_sessions(world, haystack.sessions)
        return mean(
            any(hit["session"] in gold for hit in recall.for_prompt(question, world.place, []))
            for question, gold in haystack.questions
        )


def main(data):
    print("\nPrompt recall (hit, silence, notes a prompt)")
    cases = {
        "with cues": {},
        "without cues": {"cues": False},
        "5 notes": {"keep": 5},
        "10,000 notes": {"fill": add_10_000_notes},
    }
    if data:
        sessions = next(public_sets.devmembench(data)).sessions
        cases["with DevMemBench's chats"] = {
            "fill": lambda world, _: stores.add_sessions(world, sessions)
        }
    for name, options in cases.items():
        baseline = f"  bm25 {baseline_hit(cues=not options):.3f}" if "cues" in name else ""
        print(
            f"  {name:26}"
            + "  ".join(f"{figure:.3f}" for figure in prompt_recall(**options))
            + baseline
        )
    if data:
        print(
            "  DevMemBench's questions as prompts: "
            f"{turns_recalled(next(public_sets.devmembench(data))):.3f}"
        )
    print("Standing instructions (recall, precision)")
    for path in sorted(ROOT.glob("tests/data/instructions*.json")):
        messages = json.loads(path.read_bytes())["messages"]
        print(
            f"  {path.name:26}"
            + "  ".join(f"{figure:.3f}" for figure in standing_instructions(messages))
        )
    print("Past chats, hit@1 (all, even questions, odd questions)" + " need --data" * (not data))
    for load in (
        (public_sets.locomo, public_sets.longmemeval, public_sets.devmembench) if data else ()
    ):
        ours, plain = (
            "  ".join(f"{mean(part):.3f}" for part in (hits, hits[::2], hits[1::2]))
            for hits in first_hits(load(data))
        )
        print(f"  {load.__name__:26}{ours}  bm25 {plain}")
