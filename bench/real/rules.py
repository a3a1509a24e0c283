"""The rules that code makes and the prompts that it hints at."""

from collections import Counter

from bench.real import stage
from cuecard.notes import notebook
from cuecard.search import terms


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


def main(folder):
    found = stage.total(with_no_model, folder)
    print("\nRules on real chats, with no model")
    print(f"  junk per 1,000 prompts  {1000 * found['junk'] / found['prompts']:.1f}")
    print(f"  precision               {stage.share(found, 'right', 'made')}")
    print(f"  noticed                 {stage.share(found, 'noticed', 'true')}")
    print(f"  prompts hinted          {stage.share(found, 'hinted', 'prompts')}")
