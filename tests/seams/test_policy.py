"""Every way in, against a pause, an excluded project and a local-only one."""

import copy
import shutil

import httpx
import pytest
from support.hosted_mcp import Hosted
from support.viewing import viewer
from support.world import World

from cuecard.mcp import tools

STATES = ["normal", "paused", "excluded", "local only"]
MEMORY_IS_ON = {"normal", "local only"}
SENDING_IS_ON = {"normal"}
ALWAYS = set(STATES)


@pytest.fixture(scope="module")
def taught(tmp_path_factory, cache):
    """A world with a rule, a note and a turn, and a copy of its HOME."""
    folder = tmp_path_factory.mktemp("taught").resolve()
    world = World(folder / "home", cache)
    world.run("remember", "--always", "Use tabs")
    world.run("remember", "Walruses are deployed with make tusk")
    world.chat().turn("Why is the importer slow?", "It lacked an index on orders.")
    world.run("sync")
    return world, shutil.copytree(world.home, folder / "saved")


@pytest.fixture
def world(world, taught):
    """Put that HOME back in its place, as the store holds its paths."""
    original, saved = taught
    shutil.rmtree(original.home)
    shutil.copytree(saved, original.home)
    return copy.deepcopy(original)


def enter(world, state):
    if state == "paused":
        world.run("pause")
    elif state != "normal":
        world.configure(**{"exclude" if state == "excluded" else "localOnly": [str(world.project)]})


def is_stored(world, text):
    world.run("sync")
    return text.encode() in world.everything_stored()


def start_hook(world):
    return "Use tabs" in world.chat().start()


def prompt_hook(world):
    return "make tusk" in world.chat().prompt("how are the walruses deployed?")


def tool_hook(world):
    return "Use tabs" in world.running.tool()


def tool_hook_records(world):
    world.cursor.ran("feed the quokka", "no food")
    return is_stored(world, "quokka")


def stop_hook(world):
    world.chat().turn("the quokka is hungry")
    return is_stored(world, "quokka")


def reply_and_end_hooks(world):
    world.cursor.send("AfterAgentResponse", text="the quokka is fed")
    world.cursor.send("SessionEnd")
    return is_stored(world, "quokka")


def compact_hook(world):
    world.cursor.send("PreCompact")
    return "Use tabs" in world.cursor.tool()


def mcp_recall(world):
    return "make tusk" in world.call("recall", query="walruses")


def mcp_read_chat(world):
    return "an index" in world.call("read_chat", id=world.turns()[0]["id"])


def mcp_recent_chats(world):
    return "an index" in world.call("recent_chats")


def mcp_search_other_projects(world):
    return "make tusk" in world.call("search_other_projects", query="walruses", cwd=world.repo("b"))


def mcp_remember(world):
    world.call("remember", text="the quokka is hungry")
    return is_stored(world, "quokka")


def mcp_forget(world):
    return "Forgot" in world.call("forget", id=world.turns()[0]["id"])


def mcp_hosted_tool(world):
    hosted = Hosted(json_response=True)
    with hosted.serving() as url:
        world.env["SUPERMEMORY_MCP_URL"] = url
        world.call("add_memory", content="quokka")
    return bool(hosted.headers)


def cli_import(world):
    chat = world.chat()
    chat.record("the quokka is hungry", "Fed.")
    world.run("import", chat.transcript, status=None)
    return is_stored(world, "quokka")


def cli_search(world):
    return "make tusk" in world.run("search", "walruses").stdout


def cli_extract(world):
    world.run("extract", status=None)
    return bool(world.model.requests)


def viewer_lists(world):
    with viewer(world) as url:
        return "make tusk" in httpx.get(url.replace("/?", "/api/notes?"), trust_env=False).text


def worker_uploads(world):
    world.chat("cursor").turn("the quokka is hungry")
    world.run("sync")
    return "quokka" in str(world.service.requests)


def worker_searches(world):
    world.chat("cursor").prompt("why is the quokka so hungry today?")
    world.run("sync")
    return "quokka" in str(world.service.requests)


WORKS_WHEN = {
    start_hook: MEMORY_IS_ON,
    prompt_hook: MEMORY_IS_ON,
    tool_hook: MEMORY_IS_ON,
    tool_hook_records: MEMORY_IS_ON,
    stop_hook: MEMORY_IS_ON,
    reply_and_end_hooks: MEMORY_IS_ON,
    compact_hook: MEMORY_IS_ON,
    mcp_recall: MEMORY_IS_ON,
    mcp_read_chat: MEMORY_IS_ON,
    mcp_recent_chats: MEMORY_IS_ON,
    mcp_search_other_projects: SENDING_IS_ON,
    mcp_remember: MEMORY_IS_ON,
    mcp_forget: ALWAYS - {"excluded"},
    mcp_hosted_tool: SENDING_IS_ON,
    cli_import: MEMORY_IS_ON,
    cli_extract: MEMORY_IS_ON,  # The model here is on this machine.
    worker_uploads: SENDING_IS_ON,
    worker_searches: SENDING_IS_ON,
    # People may always look at what is theirs.
    cli_search: ALWAYS,
    viewer_lists: ALWAYS,
}


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("way_in", WORKS_WHEN, ids=lambda way_in: way_in.__name__)
def test_a_way_in_obeys_the_policy(world, service, model, way_in, state):
    world.service, world.model = service, model
    world.log_in(service)
    world.running, world.cursor = world.chat("grok"), world.chat("cursor")
    world.running.start(), world.cursor.prompt("go on")
    model.requests.clear()
    enter(world, state)
    assert way_in(world) == (state in WORKS_WHEN[way_in])


def test_the_table_has_every_local_tool():
    assert {f"mcp_{name}" for name in tools.BY_NAME} <= {way.__name__ for way in WORKS_WHEN}
