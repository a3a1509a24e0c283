"""The second process of a large import, which indexes while the first reads."""

import json
import subprocess

from support.world import wait_for, write


def test_it_keeps_up_with_new_chats_until_the_import_ends(world):
    world.chat().turn("Why is checkout slow?")
    world.run("sync")
    [stored] = world.store.glob("chats/*/*.jsonl")
    header, turn = map(json.loads, stored.read_text().splitlines())
    later = [header | {"session": "later"}, turn | {"id": "t" + "0" * 11, "user": "Mend refunds"}]
    command = [*world.command, "worker", "--follow"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=world.env) as follower:
        write(stored.with_name("later.jsonl"), "".join(json.dumps(row) + "\n" for row in later))
        wait_for(lambda: "Mend refunds" in world.chat().start())
    assert follower.returncode == 0


def test_all_of_a_large_import_is_found_when_it_ends(world):
    for number in range(3):
        chat = world.chat()
        chat.record(f"Why is checkout{number} slow?")
        chat.record_call("Bash", {"command": "forge check --all"}, "unknown flag: --all")
        chat.record_call("Bash", {"command": "forge check"}, "")
        chat.record_reply("The cart is read twice.")
        with chat.transcript.open("a") as file:
            file.write(json.dumps({"type": "progress", "output": "x" * 4_000_000}) + "\n")
    assert "1 known pitfall 3 times" in world.run("import").stdout
    assert world.processes() == []
    assert len(world.json("search", "cart")) == 3
    assert world.errors() == []
