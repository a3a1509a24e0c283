"""The rules that code makes and the prompts that it hints at; then the same with a model."""

import os
import re
from collections import Counter

from support.fakes import Model

from bench.real import stage
from cuecard.learn import schedule
from cuecard.notes import notebook
from cuecard.search import terms

A_DAY = 150  # Turns.


def labels_in(turn, kinds=("rule", "maybe")):
    return [label for label in turn.get("rules", []) if label["label"] in kinds]


def spoken(session):
    return [{**turn, "tools": []} for turn in session["turns"] if turn["user"]]


def with_no_model(project):
    counts, labels, noticed, true = Counter(), {}, set(), set()
    with stage.machine() as world:
        for session in project["sessions"]:
            chat, turns = world.chat(), spoken(session)
            for turn in turns:
                is_hinted = "<cuecard-hint>" in chat.prompt(turn["user"])
                counts.update(prompts=1, hinted=is_hinted)
                noticed |= {label["topic"] for label in labels_in(turn) if is_hinted}
                true |= {label["topic"] for label in labels_in(turn, ["rule"])}
                labels.setdefault(chat.session, []).extend(labels_in(turn))
                stage.finish(chat, project, turn, is_last=turn is turns[-1])
        for rule in filter(lambda note: note.is_rule, notebook.load()):
            met = [x for x in labels[rule.session] if terms.share(x["quote"], rule.text) >= 0.5]
            noticed |= {label["topic"] for label in met}
            counts.update(made=1, right=bool(met), junk=not met)
    return counts + Counter(true=len(true), noticed=len(true & noticed))


def plain(text):
    return " ".join(terms.words(text.lower()))


def from_labels(labels):
    """Answer as a model would that finds each labelled rule whose words it is shown."""

    def reply(text):
        if "ITEMS:" in text:
            listed = re.findall(r"(?m)^Item (\d+) \(.*?\): (.*)", text)
            added = [{"items": [int(number)], "text": said} for number, said in listed]
            return {"operations": [{"op": "add", "always": True, **one} for one in added]}
        parts = re.split(r"--- Turn (\d+) ---", text)
        items = [
            {"turns": [int(number)], "kind": "rule", "quote": x["quote"], "text": x["text"]}
            for number, turn in zip(parts[1::2], map(plain, parts[2::2]))
            for x in labels
            if plain(x["quote"]) in turn
        ]
        return {"items": items}

    return reply


def learning_on(model, **more):
    os.environ.update(model.env(), CUECARD_DAILY_CALLS="10000", **more)


def learn_now():
    schedule.run_due(tell=lambda notice: None)


def with_a_stand_in(project):
    """Each chat is learned from when it ends. Count the rules that open the very next one."""
    counts, labels = Counter(), []
    with stage.machine() as world, Model() as model:
        model.reply = from_labels(labels)
        learning_on(model)
        for session in project["sessions"]:
            labels[:] = [x for turn in session["turns"] for x in labels_in(turn, ["rule"])]
            if not labels:
                continue
            chat, turns = world.chat(), spoken(session)
            for turn in turns:
                chat.prompt(turn["user"])
                stage.finish(chat, project, turn, is_last=turn is turns[-1])
            learn_now()
            soon = plain(world.chat().start())
            (
                schedule.extract_now(world.place, [], print),
                schedule.consolidate_now(world.place, print),
            )
            opening = plain(world.chat().start())
            for label in labels:
                counts.update(labelled=1, soon=plain(label["text"]) in soon)
                counts.update(opened=plain(label["text"]) in opening)
    return counts


def calls_for_a_day(project):
    left = A_DAY
    with stage.machine() as world, Model() as model:
        turns = [turn for session in project["sessions"] for turn in session["turns"]]
        model.reply = from_labels([label for turn in turns for label in labels_in(turn)])
        learning_on(model)
        for session in project["sessions"]:
            chat, turns = world.chat(), session["turns"][:left]
            left -= len(turns)
            for turn in turns:
                stage.finish(chat, project, turn, is_last=turn is turns[-1])
        schedule.extract_now(world.place, [], lambda notice: None)
        schedule.consolidate_now(world.place, print)
        sent = "".join(model.prompts())
    users = sum(map(len, re.findall(r"(?m)^USER: .*(?:\n .*)*", sent)))
    return Counter(calls=len(model.requests), sent=len(sent), users=users)


def main(folder):
    found = stage.total(with_no_model, folder)
    print("\nRules on real chats, with no model")
    print(f"  junk per 1,000 prompts  {1000 * found['junk'] / found['prompts']:.1f}")
    print(f"  precision               {stage.share(found, 'right', 'made')}")
    print(f"  noticed                 {stage.share(found, 'noticed', 'true')}")
    print(f"  prompts hinted          {stage.share(found, 'hinted', 'prompts')}")
    found = stage.total(with_a_stand_in, folder)
    print("With a stand-in model that answers from the labels")
    print(f"  open a chat once learned  {stage.share(found, 'opened', 'labelled')}")
    print(f"  with no wait for cadence  {stage.share(found, 'soon', 'labelled')}")
    days = stage.each(calls_for_a_day, folder).values()
    print(f"  most calls for {A_DAY} turns  {max(day['calls'] for day in days)}")
    print(f"  the user's share of them  {stage.share(sum(days, Counter()), 'users', 'sent')}")
