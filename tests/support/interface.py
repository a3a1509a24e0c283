"""What a program written against a build can see of it, found by running that build."""

import json
import re

from support.world import write

from cuecard.store import layout

JSON_COMMANDS = (
    ("status",),
    ("doctor",),
    ("list",),
    ("search", "checkout tests parallel"),
    ("search", "--all-projects", "checkout"),
    ("recall", "Why do the checkout tests time out in parallel on CI?"),
    ("config",),
    ("tag",),
)


def flags(world):
    """Return each command's options, as its help lists them."""
    names = re.findall(r"(?m)^    ([a-z-]+)(?:  |$)", world.run("--help").stdout)
    usages = {name: world.run(name, "--help").stdout.partition("\n\n")[0] for name in names}
    return {name: sorted(re.findall(r"--[a-z-]+", usage)) for name, usage in usages.items()}


def fields(value, path=""):
    """Return the path and type of every value in a JSON document."""
    if isinstance(value, dict):
        # A hit's fields depend on its kind.
        path += f"({value['kind']})" if "kind" in value else ""
        return {found for key, item in value.items() for found in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {found for item in value for found in fields(item, path + "[]")}
    return {f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"}


def json_fields(world, service):
    """Return the fields of each `--json` command, in a store that has one of everything."""
    world.log_in(service)
    write(world.store / "outbox/set-aside/1_0000.json", {"why": "refused"})
    world.run("remember", "--cues", "flaky", "The checkout tests in gone/cart.py run in parallel")
    write(world.project / "gone/cart.py", "")
    world.git(world.project, "add", "gone")
    world.git(world.project, "commit", "-m", "Add the cart")
    world.run("sync")
    world.git(world.project, "rm", "-r", "gone")
    world.git(world.project, "commit", "-m", "Remove the cart")
    world.run("remember", "--always", "A rule too long for the opening. " * 110)
    chat = world.chat()
    chat.turn("From now on, always use pnpm, never npm.")
    chat.turn(
        "The checkout tests time out when they run in parallel.",
        "They shared one cart. The fix: each checkout test now takes its own from freshCart.",
    )
    world.run("sync")
    (rule,) = [note["id"] for note in world.json("list") if "pnpm" in note["text"]]
    found = {" ".join(command): world.json(*command) for command in JSON_COMMANDS}
    # A past turn comes only when it is asked for, or on exact evidence.
    (recall,) = [name for name in found if name.startswith("recall")]
    found[recall] += world.json("recall", "Remind me: why did the checkout tests time out?")
    found["why"] = world.json("why", rule)
    return {name: sorted(fields(value)) for name, value in found.items()}


def more_json_fields(world):
    """Go on from `json_fields`, to the commands that the first release lacked."""
    world.chat().work(
        "test it", [("make chek", "make: No rule to make target 'chek'"), "make check"]
    )
    world.chat().work("look", [("git log --brief", "error: unknown option `brief'"), "git log -s"])
    world.run("sync")
    notes = world.store / "MEMORY.md"
    notes.write_text(notes.read_text() + "- **[unconfirmed]** Use tabs\n")
    found = {name: sorted(fields(world.json(name))) for name in ("last", "pitfalls", "review")}
    return found | {"show": shown_fields(world)}


def shown_fields(world):
    """A part has the same fields, whichever kind of thing has it."""
    remark = {"id": "n00000000001", "text": "Be brief", "tellings": [{"quote": "be brief"}]}
    write(
        world.store / layout.LEDGER.path(world.json("tag")["tag"] + ".jsonl"),
        json.dumps(remark) + "\n",
    )
    names = [one["id"] for command in ("list", "pitfalls") for one in world.json(command)]
    names += [world.json("last")[0]["turn"], remark["id"]]
    found = {field for name in names for field in fields(world.json("show", name))}
    return sorted({re.sub(r"^\(\w+\)", "", field) for field in found})


def mcp_tools(world):
    messages = (
        {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}},
        {"id": 2, "method": "tools/list"},
    )
    text = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    reply = json.loads(world.run("mcp", text=text).stdout.splitlines()[-1])
    return {tool["name"]: tool["inputSchema"] for tool in reply["result"]["tools"]}
