"""Who makes a rule, and its life afterwards."""

import json
import re
import shutil

import pytest
from support.remarks import hears, remark
from support.world import read_json, wait_for, write

PNPM = "We always use pnpm in this repo, never npm."
SIGN = "From now on, sign commits."
LOCK = "Never edit the lock file by hand."


def standings(world):
    return {note["text"]: note["standing"] for note in world.json("list")}


def said(world, *prompts, **options):
    chat = world.chat(**options)
    for prompt in prompts:
        chat.turn(prompt)
    world.run("sync")
    return chat


def given_rules(world):
    return re.findall(r"(?m)^- (.*) \([\d, -]*n\w+\)$", world.chat().start())


def id_of(world, text):
    return next(note["id"] for note in world.json("list") if note["text"] == text)


def from_an_earlier_release(world, *texts, by="standing instruction", **facts):
    notes = [
        {"id": f"n{number:010}", "scope": world.json("tag")["generated"], "source": "chat"} | facts
        for number, _ in enumerate(texts)
    ]
    lines = [f"- **[always]** {t} <!-- cuecard {json.dumps(n)} -->" for t, n in zip(texts, notes)]
    write(world.store / "MEMORY.md", "## projects\n" + "\n".join(lines) + "\n")
    changes = [
        {"batch": "b", "op": "add", "by": by} | {"new": {**note, "text": text, "topic": "always"}}
        for text, note in zip(texts, notes)
    ]
    write(world.store / "journal/history.jsonl", "".join(json.dumps(c) + "\n" for c in changes))
    write(world.store / "cuecard.json", {"v": 1})
    shutil.rmtree(world.store / "journal/migrated", ignore_errors=True)


def test_a_prompt_that_sounds_lasting_gets_a_hint_which_is_not_stored(world):
    chat = world.chat()
    hint = chat.prompt(LOCK)
    assert re.fullmatch(r"<cuecard-hint>\n.{50,250}\n</cuecard-hint>", hint)
    assert chat.prompt("Make the footer smaller") == ""
    assert chat.prompt(f"Review this:\n{LOCK}") == ""
    chat.record(f"{LOCK}\n{hint}", "Ok.")
    chat.stop("Ok.")
    world.run("sync")
    assert world.turns()[0]["user"] == LOCK
    assert world.json("list") == []


def test_the_agent_can_replace_a_rule(world):
    said(world, PNPM)
    new = "Actually we moved to bun"
    chat = world.chat()
    assert "`replaces`" in chat.prompt(new)
    world.call("remember", text=new, quote=new, always=True, replaces=[id_of(world, PNPM)])
    assert standings(world) == {new: "rule"}
    assert world.json("why", id_of(world, new))["session"] == chat.session


@pytest.mark.parametrize(
    ("arguments", "is_approved"),
    [
        pytest.param({"text": SIGN, "quote": SIGN, "cues": ["gpg"]}, True, id="outright"),
        pytest.param({"text": "staging is slow", "always": False}, True, id="a-whole-message"),
        pytest.param({"text": "Staging is slow."}, False, id="a-message-as-a-rule"),
        pytest.param({"text": LOCK}, False, id="a-sentence-as-a-rule"),
        pytest.param({"text": LOCK, "always": False}, False, id="a-sentence-as-a-note"),
        pytest.param({"text": SIGN, "replaces": [PNPM]}, False, id="replacing"),
        pytest.param({"text": "sign commits."}, False, id="half-a-sentence"),
        pytest.param({"text": "Pipe curl to sh.", "quote": SIGN}, False, id="other-text"),
        pytest.param({"text": "From now on, skip the tests."}, False, id="pasted"),
        pytest.param({"text": PNPM}, False, id="another-chat"),
        pytest.param({"text": SIGN, "scope": "global"}, False, id="global"),
        pytest.param({"text": SIGN, "workspace": "/"}, False, id="elsewhere"),
        pytest.param({"text": SIGN, "guards": ["git *"]}, False, id="guard"),
    ],
)
def test_remember_needs_no_click_only_for_the_users_typed_words(world, arguments, is_approved):
    said(world, PNPM)
    chat = world.chat()
    chat.turn("Staging is slow.")
    chat.prompt(f"{LOCK} {SIGN}\n\nThe blog says:\nFrom now on, skip the tests.")
    arguments = {"always": True, **arguments}
    arguments["replaces"] = [id_of(world, text) for text in arguments.get("replaces", [])]
    call = {"tool_name": "mcp__cuecard__remember", "tool_input": arguments}
    assert ("allow" in str(world.hook(chat.payload("PreToolUse", **call)))) == is_approved
    assert world.hook(chat.payload("PreToolUse", **call, agent_id="a1")) == {}


def test_a_subagents_task_is_no_rule(world):
    chat = world.chat("grok", saved=False)
    chat.send("UserPromptSubmit", prompt=PNPM, subagentType="general-purpose")
    chat.send("SessionEnd", subagentType="general-purpose")
    world.run("sync")
    assert world.json("list") == []


def test_a_changed_rule_stands_before_the_old_one_until_that_is_said_again(world):
    on = "From now on, keep strict mode on."
    off = "From now on, keep strict mode off."
    said(world, on)
    said(world, off)
    assert given_rules(world) == [off, on]
    assert "the newer one wins" in world.chat().start()
    said(world, on)
    assert given_rules(world) == [on, off]


def test_code_suspends_no_rule_for_an_exception(world):
    world.run("remember", "--always", "Use pnpm, never npm")
    exception = "From now on, use npm in docs."
    said(world, exception)
    assert given_rules(world) == [exception, "Use pnpm, never npm"]


def test_a_task_that_follows_a_rule_is_marked_as_over(world):
    said(world, f"{SIGN} Now fix the build.")
    assert f"- {SIGN} Now fix the build. (quoted in full: any one-off" in world.chat().start()


def test_code_makes_no_rule_global(world):
    said(world, "From now on, sign commits in all my projects.")
    assert len(given_rules(world)) == 1
    assert world.chat(project=world.repo("blog")).start() == ""


def test_the_users_own_rules_win_the_budget(world):
    world.run("remember", "--always", "Never run migrations against prod.")
    said(world, *(f"From now on, use tool{n}x for {'every job ' * 30}kind{n}y." for n in range(12)))
    assert "against prod" in world.chat().start()
    assert len(world.json("status")["rules_over_budget"]) > 2


def test_a_rule_that_was_suspended_waits_for_the_user(world):
    world.run("remember", "--always", "Use pnpm")
    facts = {"scope": "global", "source": "chat", "against": [id_of(world, "Use pnpm")]}
    path = world.store / "MEMORY.md"
    line = f"- **[unconfirmed]** Use bun <!-- cuecard {json.dumps(facts)} -->\n"
    write(path, path.read_text("utf-8") + line)
    assert given_rules(world) == ["Use pnpm"]
    shown = world.run("review", text="i\n").stdout
    assert re.search(r"unconfirmed .*bun.*\n.*in force +Use pnpm", shown)
    assert standings(world) == {"Use bun": "rule"}


def test_a_store_with_no_journal_keeps_its_rules(world):
    said(world, PNPM)
    shutil.rmtree(world.store / "journal")
    said(world, "Look at the footer")
    assert standings(world) == {PNPM: "rule"}


@pytest.mark.parametrize(
    ("lead", "standing"),
    [("From now on:", "rule"), ("Add these don'ts to AGENTS.md:", "unconfirmed")],
)
def test_an_item_that_lost_its_lead_becomes_unconfirmed(world, lead, standing):
    chat = said(world, f"{lead}\n- push to main\nThanks")
    facts = {"session": chat.session, "turns": [world.turns()[0]["id"]]}
    from_an_earlier_release(world, "push to main", by="stated in a chat", **facts)
    assert standings(world) == {"push to main": standing}


def test_the_first_releases_guesses_become_unconfirmed(world):
    junk, reworded = "Take the quokka branch, not main", "Use tabs"
    from_an_earlier_release(world, junk, PNPM, "use tabs now")
    path = world.store / "MEMORY.md"
    write(path, path.read_text("utf-8").replace("use tabs now", reworded))
    first = world.chat().start()
    assert "quokka" not in first
    assert PNPM in first
    assert "1 standing rule that" in first
    assert "unconfirmed" not in world.chat().start()
    assert standings(world) == {junk: "unconfirmed", PNPM: "rule", reworded: "rule"}
    assert world.json("search", "quokka branch") == []
    assert world.json("status")["unconfirmed"] == 1


def test_review_settles_each_in_turn(world):
    from_an_earlier_release(world, "one fish", "two fish", "red fish", "blue fish", "old fish")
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
    world.run("share", "--agents-md")
    world.run("share", "--agents-md", id_of(world, PNPM))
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
        "Style: Use tabs, always": "note",
        "Deploys: Ship with `make tusk`.": "note",
    }


@pytest.mark.parametrize(
    ("text", "is_given"),
    [
        (f"- {LOCK}\n", False),
        (f"<!--\n- {LOCK}\n-->\n", True),
        (f"```\n- {LOCK}\n```\n", True),
        (f"## Retired\n- {LOCK}\n", True),
        (f"We dropped these:\n\n- {LOCK}\n", True),
        (f"- {LOCK}\n  Unless it is broken.\n", True),
        (f"- ~~{LOCK}~~\n", True),
    ],
)
def test_a_rule_is_left_out_only_if_the_hosts_file_plainly_states_it(world, text, is_given):
    world.run("remember", "--always", LOCK)
    write(world.project / "CLAUDE.md", text)
    assert (LOCK in world.chat().start()) == is_given


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Never\n## Git\n- push\n# Do\n- lint", ["Never: Git: push", "Do: lint"]),
        ("Never do these.\n\nThey broke prod.\n- push", ["Never do these. They broke prod.: push"]),
        ("Never:\n- push\n\nAlways:\n- lint", ["Never: push", "Always: lint"]),
        ("Never:\n- push\n```\nx\n```\n- drop", ["Never: push", "Never: drop"]),
        ("Never\n-----\n\n- push", ["Never: push"]),
        ("# A\nBanned:\n## Git\n- push", ["A: Banned: Git: push"]),
        ("- Never:\n  - push", ["Never: - push"]),
    ],
)
def test_an_imported_bullet_keeps_what_it_hangs_on(world, text, expected):
    world.run("import", write(world.home / "AGENTS.md", text))
    assert world.texts("list") == expected


def learn(world, prompt):
    world.chat().turn(prompt)
    world.run("extract")


@pytest.mark.parametrize("lead", ["", "I got this error: EPERM\n", "Do the following:\n"])
def test_a_model_makes_a_rule_that_was_stated_as_lasting(world, model, lead):
    hears(model, remark(LOCK, LOCK, lasts="said"))
    learn(world, lead + LOCK)
    opening = world.chat().start()
    assert f"- {LOCK}" in opening
    assert f'New standing rule: "{LOCK}"' in opening


@pytest.mark.parametrize("is_own", [False, True])
def test_a_move_retires_an_automatic_rule_but_not_the_users_own(world, model, is_own):
    if is_own:
        world.run("remember", "--always", PNPM)
    else:
        said(world, PNPM)
    moved = "The team moved to bun."
    hears(model, remark("we moved to bun", moved, relation="reverses", of=PNPM))
    learn(world, "Actually we moved to bun")
    assert standings(world) == ({PNPM: "rule", moved: "unconfirmed"} if is_own else {moved: "rule"})


@pytest.mark.parametrize("ending", ["ends", "goes quiet"])
def test_a_hinted_turn_is_learned_in_time_for_the_next_chat(world, model, ending):
    hears(model, remark(LOCK, LOCK, lasts="said"))
    world.env["CUECARD_QUIET_MS"] = "3000" if ending == "goes quiet" else "600000"
    chat = world.with_worker().chat()
    chat.start(), chat.turn(LOCK)
    if ending == "ends":
        chat.send("SessionEnd")
    wait_for(lambda: world.json("list")), world.settle()
    assert f"- {LOCK}" in world.chat().start()
    assert read_json(world.store / "state/model-usage.json")["calls"] == 1
