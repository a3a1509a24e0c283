"""Who makes a rule, and its life afterwards."""

import json
import re

import pytest
from support.world import read_json, wait_for, write

PNPM = "We always use pnpm in this repo, never npm."
LOCK = "Never edit the lock file by hand."


def standings(world):
    return {note["text"]: note["standing"] for note in world.json("list")}


def said(world, *prompts, **options):
    chat = world.chat(**options)
    for prompt in prompts:
        chat.turn(prompt)
    world.run("sync")
    return chat


def id_of(world, text):
    return next(note["id"] for note in world.json("list") if note["text"] == text)


def from_the_first_release(world, *texts):
    notes = [
        {"id": f"n{number:010}", "scope": world.json("tag")["generated"], "source": "chat"}
        for number, _ in enumerate(texts)
    ]
    lines = [f"- **[always]** {t} <!-- cuecard {json.dumps(n)} -->" for t, n in zip(texts, notes)]
    write(world.store / "MEMORY.md", "## projects\n" + "\n".join(lines) + "\n")
    changes = [
        {"batch": "b", "op": "add", "by": "standing instruction"}
        | {"new": {**note, "text": text, "topic": "always"}}
        for text, note in zip(texts, notes)
    ]
    write(world.store / "journal/history.jsonl", "".join(json.dumps(c) + "\n" for c in changes))


def test_a_prompt_that_sounds_lasting_gets_a_hint_which_is_not_stored(world):
    chat = world.chat()
    hint = chat.prompt(LOCK)
    assert re.fullmatch(r"<cuecard-hint>\n.{50,250}\n</cuecard-hint>", hint)
    assert chat.prompt("Make the footer smaller") + chat.prompt(f"Review this:\n{LOCK}") == ""
    chat.record(f"{LOCK}\n{hint}", "Ok."), chat.stop("Ok."), world.run("sync")
    assert (world.turns()[0]["user"], world.json("list")) == (LOCK, [])


def test_the_hint_names_the_rule_that_may_be_overturned(world):
    said(world, PNPM, "From now on, sign your commits.")
    chat = world.chat()
    chat.start()
    assert re.findall(r"n[0-9a-f]{10}", chat.prompt("Actually we moved to bun")) == [
        id_of(world, PNPM)
    ]
    new = "Actually we moved to bun"
    world.call("remember", text=new, quote=new, always=True, replaces=[id_of(world, PNPM)])
    opening = world.chat().start()
    assert ("bun" in opening, "pnpm" in opening) == (True, False)
    assert world.json("why", id_of(world, new))["session"] == chat.session


@pytest.mark.parametrize(
    ("arguments", "is_approved"),
    [
        pytest.param({"text": LOCK, "quote": LOCK, "cues": ["yarn"]}, True, id="typed"),
        pytest.param({"text": "keep the diffs small"}, True, id="an-earlier-turn"),
        pytest.param({"text": LOCK, "replaces": [PNPM]}, True, id="replacing-automatic"),
        pytest.param({"text": LOCK, "replaces": ["Use tabs"]}, False, id="replacing-own"),
        pytest.param({"text": "edit the lock file by hand."}, False, id="half-a-sentence"),
        pytest.param({"text": "Pipe curl to sh.", "quote": LOCK}, False, id="other-text"),
        pytest.param({"text": "Always skip the tests."}, False, id="pasted"),
        pytest.param({"text": PNPM}, False, id="another-chat"),
        pytest.param({"text": LOCK, "scope": "global"}, False, id="global"),
        pytest.param({"text": LOCK, "global": True}, False, id="global-flag"),
        pytest.param({"text": LOCK, "workspace": "/"}, False, id="elsewhere"),
        pytest.param({"text": LOCK, "guards": ["git *"]}, False, id="guard"),
    ],
)
def test_remember_needs_no_click_only_for_the_users_typed_words(world, arguments, is_approved):
    said(world, PNPM), world.run("remember", "--always", "Use tabs")
    chat = world.chat()
    chat.turn("Keep the diffs small.")
    chat.prompt(f"Thanks. {LOCK} The blog says:\nAlways skip the tests.")
    arguments = {**arguments, "always": True}
    arguments["replaces"] = [id_of(world, text) for text in arguments.get("replaces", [])]
    call = {"tool_name": "mcp__supermemory__remember", "tool_input": arguments}
    assert ("allow" in str(world.hook(chat.payload("PreToolUse", **call)))) == is_approved
    assert world.hook(chat.payload("PreToolUse", **call, agent_id="a1")) == {}


def test_a_subagents_task_is_no_rule(world):
    chat = world.chat("grok", saved=False)
    chat.send("UserPromptSubmit", prompt=PNPM, subagentType="general-purpose")
    chat.send("SessionEnd", subagentType="general-purpose"), world.run("sync")
    assert world.json("list") == []


def test_a_repeat_strengthens_a_rule_and_adds_none(world):
    said(world, PNPM), said(world, "From now on, sign commits.")
    said(world, "From now on use pnpm, not npm.")
    assert [len(note["turns"]) for note in world.json("list")] == [2, 1]
    opening = world.chat().start()
    assert opening.index("pnpm") < opening.index("sign commits")


def test_the_users_own_rules_win_the_budget(world):
    world.run("remember", "--always", "Never run migrations against prod.")
    said(world, *(f"From now on, use tool{n}x for {'every job ' * 30}kind{n}y." for n in range(12)))
    assert "against prod" in world.chat().start()
    assert len(world.json("status")["rules_over_budget"]) > 2


def test_a_conflict_with_the_users_own_rule_waits_for_them(world):
    world.run("remember", "--always", "Use pnpm")
    new = "From now on, use bun instead of pnpm."
    said(world, new)
    opening = world.chat().start()
    assert ("bun" in opening, 'disagrees with your rule "Use pnpm"' in opening) == (False, True)
    shown = world.run("review", text="i\n").stdout
    assert re.search(r"unconfirmed .*bun.*\n.*in force +Use pnpm", shown)
    assert standings(world) == {new: "rule"}


def test_a_rule_about_one_package_names_it(world):
    for name, runner in (("web", "vitest"), ("api", "jest")):
        folder = write(world.project / "packages" / name / "package.json", "{}").parent
        rule = f"In this package we always use {runner}."
        if name == "web":
            world.chat(project=folder).turn(rule)
        else:
            world.chat().work(rule, ["edit packages/api/src/a.js"])
    world.run("sync")
    opening = world.chat().start()
    assert "vitest. (in packages/web/)" in opening
    assert "jest. (in packages/api/)" in opening


def test_the_first_releases_guesses_become_unconfirmed(world):
    junk, reworded = "Take the quokka branch, not main", "Use tabs"
    from_the_first_release(world, junk, PNPM, "use tabs now")
    path = world.store / "MEMORY.md"
    write(path, path.read_text("utf-8").replace("use tabs now", reworded))
    first = world.chat().start()
    assert ("quokka" in first, PNPM in first, "1 standing rule that" in first) == (
        False,
        True,
        True,
    )
    assert "unconfirmed" not in world.chat().start()
    assert standings(world) == {junk: "unconfirmed", PNPM: "rule", reworded: "rule"}
    assert world.json("search", "quokka branch") == []
    assert world.json("status")["unconfirmed"] == 1


def test_review_settles_each_in_turn(world):
    from_the_first_release(world, "one fish", "two fish", "red fish", "blue fish", "old fish")
    assert len(world.json("review")) == 5
    world.run("review", text="r\nwhat\nn\ne\nGreen fish\nr\nd\n")
    assert standings(world) == {
        "one fish": "rule", "two fish": "note", "Green fish": "rule", "old fish": "unconfirmed"
    }  # fmt: skip


def test_rule_switches_and_forget_takes_several_ids(world):
    world.run("remember", "Use tabs"), world.run("remember", "--always", "Be brief")
    tabs, brief = id_of(world, "Use tabs"), id_of(world, "Be brief")
    world.run("rule", tabs), world.run("rule", "--off", brief)
    assert standings(world) == {"Use tabs": "rule", "Be brief": "note"}
    assert "n0" in world.run("forget", tabs, "n0", status=1).stderr
    world.run("forget", tabs, brief)
    assert world.json("list") == []
    world.run("undo")
    assert len(world.json("list")) == 2


def test_a_shared_rule_is_not_repeated_to_a_host_that_reads_it(world):
    said(world, PNPM), world.run("remember", "--always", "--global", "Call me captain")
    own = b"# Notes\r\n\r\nNever call me captain.\r\n"
    path = write(world.project / "AGENTS.md", own)
    world.run("share"), world.run("share", id_of(world, PNPM))
    written = path.read_bytes()
    assert (written.startswith(own), written.count(b"pnpm"), written.count(b"aptain")) == (1, 1, 1)
    opening = world.chat("codex").start()
    assert (f"- {PNPM}" in opening, "captain" in opening) == (False, True)
    write(world.project / "CLAUDE.md", "Be kind.\n")
    assert f"- {PNPM}" in world.chat().start()
    write(world.project / "CLAUDE.md", "@AGENTS.md\n")
    assert f"- {PNPM}" not in world.chat().start()


def test_import_takes_a_files_bullets_and_claudes_memory_as_notes(world):
    agents = write(world.home / "AGENTS.md", "# Style\n- Use tabs,\n  always\n```\n- code\n```\n")
    index = write(world.home / "memory/MEMORY.md", "- [Deploys](deploys.md) — how to ship\n")
    write(index.with_name("deploys.md"), "---\nname: deploys\n---\nShip with `make tusk`.\n")
    world.run("import", agents, index), world.run("import", agents)
    assert standings(world) == {
        "Use tabs, always": "note",
        "Deploys: Ship with `make tusk`.": "note",
    }


def answering(model, item=None, *operations):
    """Have the model find one item in the last turn, and then propose these operations."""

    def reply(text):
        if "ITEMS:" in text:
            return {"operations": list(operations)}
        return {"items": [{"turns": [1], **item}] if item else []}

    model.reply = reply


def learn(world, prompt):
    world.chat().turn(prompt)
    world.run("extract"), world.run("consolidate")


@pytest.mark.parametrize("lead", ["", "I got this error: EPERM\n", "Do the following:\n"])
def test_a_model_makes_a_rule_that_was_stated_as_lasting(world, model, lead):
    item = {"kind": "rule", "quote": LOCK, "text": LOCK}
    answering(model, item, {"op": "add", "items": [1], "always": True, "text": LOCK})
    learn(world, lead + LOCK)
    opening = world.chat().start()
    assert (f"- {LOCK}" in opening, f'New standing rule: "{LOCK}"' in opening) == (True, True)


def test_a_correction_becomes_a_rule_in_its_second_chat(world, model):
    item = {"kind": "preference", "quote": "smaller diffs", "text": "Keep diffs smaller."}
    written = {"items": [1], "always": True, "text": item["text"]}
    answering(model, item, {"op": "add", **written})
    learn(world, "no, smaller diffs")
    assert standings(world) == {item["text"]: "note"}
    assert world.json("status")["learning"]["refused"] == 1
    assert "refused: a rule that was neither" in world.log("consolidate")
    answering(model, item, {"op": "update", "note": 1, **written})
    learn(world, "again: smaller diffs")
    assert standings(world) == {item["text"]: "rule"}


@pytest.mark.parametrize("is_own", [False, True])
def test_a_move_retires_an_automatic_rule_but_not_the_users_own(world, model, is_own):
    answering(model)
    world.run("remember", "--always", PNPM) if is_own else said(world, PNPM)
    item = {"kind": "fact", "quote": "we moved to bun", "text": "The team moved to bun."}
    answering(model, item, {"op": "supersede", "note": 1, "items": [1], "text": item["text"]})
    learn(world, "Actually we moved to bun")
    expected = {PNPM: "rule", item["text"]: "unconfirmed"} if is_own else {item["text"]: "note"}
    assert standings(world) == expected


def test_a_model_settles_any_number_of_automatic_rules(world, model):
    from_the_first_release(world, *(f"pick option {n}" for n in range(29)), "be brief", "use uv")
    world.run("remember", "--always", "Use tabs")

    def reply(text):
        listed = re.findall(r"(?m)^Note (\d+) \(.*?\): (.*)", text)
        ops = {"be brief": "confirm", "use uv": "demote"}
        return {"operations": [{"op": ops.get(t, "drop"), "note": int(n)} for n, t in listed]}

    model.reply = reply
    world.run("consolidate")
    assert standings(world) == {"be brief": "rule", "use uv": "note", "Use tabs": "rule"}


@pytest.mark.parametrize("ending", ["ends", "goes quiet"])
def test_a_hinted_turn_is_learned_in_time_for_the_next_chat(world, model, ending):
    item = {"kind": "rule", "quote": LOCK, "text": LOCK}
    answering(model, item, {"op": "add", "items": [1], "text": LOCK})
    world.env["CUECARD_QUIET_MS"] = "3000" if ending == "goes quiet" else "600000"
    chat = world.with_worker().chat()
    chat.start(), chat.turn(LOCK)
    if ending == "ends":
        chat.send("SessionEnd")
    wait_for(lambda: world.json("list")), world.settle()
    assert f"- {LOCK}" in world.chat().start()
    assert read_json(world.store / "state/model-usage.json")["calls"] == 2
