"""Recall on model-written and public sets, through the product's code, beside plain bm25."""

import re
import sqlite3
from contextlib import closing
from statistics import mean

from bench import public_sets, stores
from bench.stores import MORE_PROJECTS, PROJECTS
from cuecard.model.chats import LiveChat
from cuecard.recall import relevance, searching
from cuecard.search.queries import Query
from cuecard.search.vocabulary import STOP


def given_for(text, world):
    return relevance.for_prompt(Query(text), world.place, LiveChat(scopes=world.place.scopes))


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


def work_of_others(own):
    """Return other projects' prompts: real work, on which these notes should seldom bear."""
    others = [found for found in PROJECTS + MORE_PROJECTS if found is not own]
    return [p["text"] for found in others for p in found["prompts"] if p["relevant"]]


def baseline(projects=PROJECTS, *, cues=True):
    """Return hit, and silence on others' work, at the one cut-off that gives 0.85 silence."""
    rows, foreign = [], []
    for found in projects:
        documents = [(m["id"], " ".join([m["text"], *m["cues"] * cues])) for m in found["memories"]]
        rows += zip(found["prompts"], bm25(documents, [p["text"] for p in found["prompts"]]))
        foreign += bm25(documents, work_of_others(found))
    noise = sorted(hits[0][1] if hits else 0 for prompt, hits in rows if not prompt["relevant"])
    cut = noise[round(0.85 * len(noise)) - 1]
    hit = mean(
        any(i in p["relevant"] and s > cut for i, s in hits) for p, hits in rows if p["relevant"]
    )
    return hit, mean(not hits or hits[0][1] <= cut for hits in foreign)


def prompt_recall(projects=PROJECTS, *, cues=True, keep=None, fill=None):
    """Return hit, silence, notes a prompt, and silence on others' work.

    `keep` cuts the notes; `fill` adds to the store.
    """
    hits, silent, sizes, foreign = [], [], [], []
    for found in projects:
        with stores.scratch() as world:
            ids = stores.add_notes(world, found["memories"][:keep], cues=cues)
            if fill:
                fill(world, found, cues)
            for prompt in found["prompts"]:
                given = given_for(prompt["text"], world)
                sizes.append(sum(hit.kind == "note" for hit in given))
                if not prompt["relevant"]:
                    silent.append(not given)
                elif set(prompt["relevant"]) & set(ids.values()):
                    hits.append(any(ids.get(hit.id) in prompt["relevant"] for hit in given))
            foreign += [not given_for(t, world) for t in work_of_others(found)]
    return mean(hits), mean(silent), mean(sizes), mean(foreign)


def add_10_000_notes(world, own, cues):
    prose = stores.prose_of([found for found in PROJECTS if found is not own])
    stores.add_notes(world, prose.notes(10_000 - len(own["memories"])), cues=cues)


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
                    any(hit.session in gold for hit in searching.search(question, world.place, 1))
                )
    return ours, plain


def turns_recalled(haystack):
    """Return how often a question, as a prompt, is given a turn of a chat that answers it."""
    with stores.scratch() as world:
        stores.add_sessions(world, haystack.sessions)
        return mean(
            any(hit.session in gold for hit in given_for(question, world))
            for question, gold in haystack.questions
        )


def row(name, figures):
    return f"  {name:34}" + "  ".join(f"{figure:.3f}" for figure in figures)


def main(data):
    print("\nPrompt recall (hit, silence, notes a prompt, silence on others' work)")
    compared = {
        "with cues": {},
        "without cues": {"cues": False},
        "without, the last two projects": {"cues": False, "projects": PROJECTS[1:]},
        "without, recall-more.json": {"cues": False, "projects": MORE_PROJECTS},
    }
    for name, options in compared.items():
        plain = "  bm25 {:.3f}, on others' work {:.3f}".format(*baseline(**options))
        print(row(name, prompt_recall(**options)) + plain)
    cases = {
        "5 notes": {"keep": 5},
        "10,000 notes": {"fill": add_10_000_notes},
        "10,000 notes without cues": {"fill": add_10_000_notes, "cues": False},
    }
    if data:
        sessions = next(public_sets.devmembench(data)).sessions
        cases["with DevMemBench's chats"] = {
            "fill": lambda world, *_: stores.add_sessions(world, sessions)
        }
    for name, options in cases.items():
        print(row(name, prompt_recall(**options)))
    if data:
        print(
            "  DevMemBench's questions as prompts: "
            f"{turns_recalled(next(public_sets.devmembench(data))):.3f}"
        )
    print("Past chats, hit@1 (all, even questions, odd questions)" + " need --data" * (not data))
    for load in (
        (public_sets.locomo, public_sets.longmemeval, public_sets.devmembench) if data else ()
    ):
        ours, plain = (
            "  ".join(f"{mean(part):.3f}" for part in (hits, hits[::2], hits[1::2]))
            for hits in first_hits(load(data))
        )
        print(f"  {load.__name__:34}{ours}  bm25 {plain}")
