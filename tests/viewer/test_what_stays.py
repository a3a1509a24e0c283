"""What a note keeps through a change. These ask the server as the page does, with no browser."""

import httpx
import pytest
from support.remarks import hears, ledger, remark
from support.viewing import by_hand, viewer
from support.world import World

SMALL = "Keep diffs small."


class Asker:
    def __init__(self, url, client):
        self.url = url
        self.client = client

    def read(self, name, **fields):
        return self.client.get(self._address(name, fields)).json()

    def change(self, name, **fields):
        return self.client.post(self._address(name, {}), json=fields).json()

    def edit(self, note_id, **fields):
        boxes = self.read("why", id=note_id)["boxes"]
        was = {f"was_{name}": value for name, value in boxes.items()}
        return self.change("edit", id=note_id, **boxes | fields, **was)

    def _address(self, name, fields):
        return httpx.URL(self.url).copy_with(path=f"/api/{name}").copy_merge_params(fields)


@pytest.fixture
def page(world, model):
    with viewer(world) as url, httpx.Client(trust_env=False, timeout=60) as client:
        yield Asker(url, client)


def only_id(world):
    (note,) = world.json("list")
    return note["id"]


def say(world, model, quote, text="", **fields):
    hears(model, remark(quote, text, **fields))
    world.chat().turn(quote)
    world.run("extract")


def test_a_note_has_its_topic_again_when_it_is_plain_again(world, page):
    by_hand(world, "- **[deploys]** Ship on Mondays\n")
    name = only_id(world)
    for standing in ("rule", "unconfirmed", "note"):
        page.change("standing", id=name, standing=standing)
    assert world.json("list")[0]["topic"] == "deploys"


def test_a_moved_note_stays_muted_and_goes_to_its_part_of_the_file(world, page):
    world.run("remember", "Staging deploys go through make ship")
    name = only_id(world)
    page.change("mute", id=name)
    page.edit(name, scope="global")
    assert "make ship" not in world.chat().prompt("how do staging deploys work?")
    assert "make ship" in (world.store / "MEMORY.md").read_text().partition("## projects")[0]


def test_a_move_is_not_undone_into_a_second_copy(world, page):
    world.run("remember", "Use tabs")
    moved = page.edit(only_id(world), scope="global")
    world.run("remember", "Use tabs")
    assert "added again since" in page.change("undo", batch=moved["batch"])["error"]


def test_a_moved_rule_keeps_its_count_until_it_leaves_the_project(world, model, page):
    say(world, model, "keep the diffs small", SMALL)
    name = only_id(world)
    page.edit(name, scope="global")
    say(world, model, "way too big a patch", relation="again", of=SMALL)
    assert ledger(world) == {SMALL: ("rule", 2)}
    assert world.texts("list") == [SMALL]
    other = world.repo("other")
    world.run("remember", "elsewhere", cwd=other)
    page.edit(name, scope="project", project=world.run("tag", cwd=other).stdout.strip())
    assert ledger(world) == {SMALL: ("dropped", 2)}
    assert "another project" in page.read("why", id=name)["error"]


@pytest.mark.parametrize(("local", "there"), [([], ["Use tabs"]), (["acme/shop"], [])])
def test_a_move_reaches_the_other_machine(world, page, tmp_path, cache, local, there):
    second = World(tmp_path.resolve() / "second", cache)
    world.git(tmp_path, "init", "-q", "--bare", "remote.git")
    world.configure(localOnly=local)
    world.run("remember", "--global", "Use tabs")
    for machine in (world, second):
        machine.run("sync", "--remote", tmp_path / "remote.git")
    page.edit(only_id(world), scope="project")
    world.run("sync")
    second.run("sync")
    assert second.texts("list") == there
    assert second.texts("list", cwd=second.repo("other")) == []


def test_a_remark_that_was_kept_and_then_forgotten_is_not_learned_again(world, model, page):
    say(world, model, "keep the diffs small", SMALL, lasts="no")
    name = world.json("ledger")[0]["id"]
    page.change("keep-line", id=name, was=SMALL)
    page.change("forget", id=name)
    say(world, model, "way too big a patch", relation="again", of=SMALL)
    assert world.texts("list") == []


def test_each_of_several_forgotten_notes_hides_its_own_sayings(world, page):
    said = ["The quokka service needs redis", "Кэш живёт только один час"]
    for text in said:
        world.run("remember", text)
        world.chat().turn(f"Fix the login. {text}.")
    world.run("sync")
    page.change("forget", id="\n".join(note["id"] for note in world.json("list")))
    assert [chat["text"] for chat in page.read("chats")["items"]] == ["Fix the login."] * 2


def test_a_project_known_only_by_name_stays_when_its_last_note_goes(world, page):
    by_hand(world, "\n## projects\n### garden\n- Water on Mondays\n")
    (note,) = page.read("notes", project="name:garden")["items"]
    page.change("forget", id=note["id"])
    assert page.read("forgotten", project="name:garden")["total"] == 1


def test_a_note_that_has_gone_does_not_spoil_the_selection(world, page):
    world.run("remember", "first")
    ids = f"n0123456789\n{only_id(world)}"
    assert page.change("standing", id=ids, standing="rule")["count"] == 1
    assert page.change("forget", id=ids)["count"] == 1
    assert "removed or rewritten" in page.change("forget", id=ids)["error"]


def test_forgetting_a_bullet_leaves_the_notes_above_and_under_it_whole(world, page):
    by_hand(world, "- Release:\n  - tag it\n- Data:\n  - **[db]** Migrate\n    - once\n")
    (parent,) = page.read("notes", q="Data")["items"]
    page.change("forget", id=parent["id"])
    assert sorted(world.texts("list")) == ["Migrate - once", "Release: - tag it"]


def test_an_edit_leaves_fenced_code_as_it_was_typed(world, page):
    world.run("remember", "Ship it")
    page.edit(only_id(world), text="Ship it:\n```sh\nmake ship <target>\n```")
    assert "  make ship <target>\n" in (world.store / "MEMORY.md").read_text()
