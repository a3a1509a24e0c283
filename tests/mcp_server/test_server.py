"""The MCP server, driven by the official client."""

import json
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client, ClientSession, StdioServerParameters, stdio_client
from support.fakes import Supermemory
from support.hosted_mcp import Hosted

from cuecard.base import clock
from cuecard.config import policy
from cuecard.mcp.proxy import Proxy

LOCAL = ["recall", "remember", "forget", "read_chat", "recent_chats", "search_other_projects"]
pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connected(world, cwd=None, **options):
    program, *args = world.command
    server = StdioServerParameters(
        command=program, args=[*args, "mcp"], env=world.env, cwd=cwd or world.project
    )
    async with stdio_client(server) as streams, ClientSession(*streams, **options) as session:
        await session.initialize()
        yield session


async def call(session, tool, /, **arguments):
    result = await session.call_tool(tool, arguments)
    return "error: " * result.is_error + result.content[0].text


async def until(condition):
    with anyio.fail_after(20):
        while not condition():
            await anyio.sleep(0.05)


def exchange(world, *messages, **options):
    lines = "".join(
        (m if isinstance(m, str) else json.dumps({"jsonrpc": "2.0", **m})) + "\n" for m in messages
    )
    return [
        json.loads(line) for line in world.run("mcp", text=lines, **options).stdout.splitlines()
    ]


@pytest.fixture(params=[True, False], ids=["json", "sse"])
def hosted(request, world):
    fake = Hosted(json_response=request.param)
    with fake.serving() as url:
        world.env["SUPERMEMORY_MCP_URL"] = url
        yield fake


async def test_the_local_tools(world):
    world.chat().turn("Why is the importer slow?", "It lacked an index on orders.")
    world.run("sync")
    turn = world.turns()[0]["id"]
    async with connected(world) as session:
        assert [tool.name for tool in (await session.list_tools()).tools] == LOCAL
        await call(session, "remember", text="Ship with make ship", cues=["release"])
        note = world.json("list")[0]["id"]
        assert note in await call(session, "recall", query="release")
        assert turn in await call(session, "recall", query="slow importer")
        assert "index on orders" in await call(session, "read_chat", id=turn)
        elsewhere = str(world.repo("blog"))
        for tool, name in (("read_chat", turn), ("forget", note)):
            assert (await call(session, tool, id=name, workspace=elsewhere)).startswith("error")
        await call(session, "forget", id=note)
        assert "Nothing" in await call(session, "recall", query="release")
        assert "`query`" in await call(session, "recall", query=3)


async def test_the_home_folder_is_no_project_but_a_root_is(world):
    async with connected(world, world.home) as session:
        assert "pass its folder" in await call(session, "remember", text="lost")
    hello = {"id": 0, "method": "initialize", "params": {"capabilities": {"roots": {}}}}
    roots = {"id": "cuecard-roots", "result": {"roots": [{"uri": world.project.as_uri()}]}}
    save = {
        "id": 1,
        "method": "tools/call",
        "params": {"name": "remember", "arguments": {"text": "found"}},
    }
    replies = exchange(
        world, hello, {"method": "notifications/initialized"}, roots, save, cwd=world.home
    )
    assert replies[1]["method"] == "roots/list"
    assert world.texts("list") == ["found"]


async def test_hosted_tools_appear_after_a_login_with_their_schemas(world, hosted):
    heard = []

    async def listen(message):
        heard.append(str(message))

    async with connected(world, message_handler=listen) as session:
        assert len((await session.list_tools()).tools) == len(LOCAL)
        world.run("login", "--stdin", text=Supermemory.key)
        await until(lambda: "tools/list_changed" in str(heard))
        assert (await session.list_tools()).tools[len(LOCAL) :] == await hosted.server.list_tools()
        assert (
            await call(session, "add_memory", content="password=hunter2hunter2")
            == "saved\u2028on two lines"
        )
        hosted.expire_sessions()
        await call(session, "add_memory", content="x", containerTag="chosen")
        assert (await session.read_resource("memory://profile")).contents[0].text == "a profile"
        assert [prompt.name for prompt in (await session.list_prompts()).prompts] == ["context"]
    assert hosted.calls == [
        ("password=[REDACTED_SECRET]", world.run("tag").stdout.strip()),
        ("x", "chosen"),
    ]
    assert hosted.headers[-1]["mcp-protocol-version"]


async def test_a_slow_call_blocks_nothing_and_can_be_cancelled(world, hosted):
    world.env["SUPERMEMORY_API_KEY"] = Supermemory.key
    async with connected(world) as session:
        async with anyio.create_task_group() as group:
            group.start_soon(call, session, "slow")
            await until(lambda: "started" in hosted.calls)
            await call(session, "add_memory", content="meanwhile")
            assert "ended" not in hosted.calls
            group.cancel_scope.cancel()
        await until(lambda: "ended" in hosted.calls)


@pytest.mark.parametrize(
    ("env", "settings", "code", "words"),
    [
        ({}, {}, -32001, "SUPERMEMORY_API_KEY"),
        ({"SUPERMEMORY_API_KEY": "sm_x"}, {}, -32000, "unreachable"),
        ({"SUPERMEMORY_API_KEY": "sm_x"}, {"localOnly": ["~/shop"]}, -32000, "localOnly"),
    ],
)
def test_local_tools_stay_when_hosted_ones_cannot_be_had(world, env, settings, code, words):
    world.configure(**settings)
    asked = (
        {"id": 0, "method": "tools/list"},
        {"id": "x", "method": "tools/call", "params": {"name": "whoAmI"}},
    )
    replies = {reply["id"]: reply for reply in exchange(world, *asked, env=env)}
    assert [tool["name"] for tool in replies[0]["result"]["tools"]] == LOCAL
    assert replies["x"]["error"]["code"] == code
    assert words in replies["x"]["error"]["message"]


def test_a_self_hosted_key_needs_its_own_mcp_url(monkeypatch):
    from cuecard.base.errors import CuecardError
    from cuecard.config import policy
    from cuecard.mcp.proxy import Proxy
    from cuecard.remote import hosted

    monkeypatch.setattr(hosted, "DEFAULT_URL", "http://127.0.0.1:9/default")
    monkeypatch.setenv("SUPERMEMORY_API_KEY", "sm_x")
    monkeypatch.setenv("SUPERMEMORY_MCP_URL", "")
    with pytest.raises(CuecardError, match="set SUPERMEMORY_MCP_URL"):
        Proxy(print).session(policy.overall())


def test_bad_messages_get_errors_and_the_server_goes_on(world):
    sent = ("{nope", "[" * 5000, "3", "x" * (9 << 20), {"id": 1, "method": "no/such"})
    assert [reply["error"]["code"] for reply in exchange(world, *sent)] == [
        -32700,
        -32700,
        -32600,
        -32600,
        -32601,
    ]


@pytest.mark.parametrize(
    "line", ["{nope", "3", "[]", '{"id": null, "method": "ping"}', '{"id": true, "method": "ping"}']
)
def test_an_id_that_cannot_be_read_is_left_out_of_the_error(world, line):
    (reply,) = exchange(world, line)
    assert reply.keys() == {"jsonrpc", "error"}


@pytest.mark.parametrize("key", ["", "sm_x"], ids=["logged-out", "unreachable"])
def test_the_newest_revision_gets_no_retired_error_code(world, key):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
    request = {"id": 1, "method": "tools/call", "params": {"name": "whoAmI", "_meta": meta}}
    (reply,) = exchange(world, request, env={"SUPERMEMORY_API_KEY": key})
    assert reply["error"]["code"] == -32603


def test_a_batch_is_answered_in_one_list(world):
    notice = {"method": "notifications/initialized"}
    batch = [{"id": 1, "method": "ping"}, notice, {"id": 2, "method": "tools/list"}, {"id": 3}]
    (replies,) = exchange(world, json.dumps(batch), json.dumps([notice]))
    by_id = {reply.pop("id"): reply for reply in replies}
    assert by_id.keys() == {1, 2, 3}
    assert by_id[1] == {"jsonrpc": "2.0", "result": {}}
    assert by_id[3]["error"]["code"] == -32600


def test_grok_gets_the_standing_rules_as_instructions(world):
    world.run("remember", "--always", "Use tabs")
    hello = {
        "id": 0,
        "method": "initialize",
        "params": {"clientInfo": {"name": "grok-shell-supermemory"}},
    }
    assert "Use tabs" in exchange(world, hello)[0]["result"]["instructions"]


async def test_the_official_client_is_served_without_a_handshake(world, hosted, service):
    program, *args = world.command
    server = StdioServerParameters(
        command=program, args=[*args, "mcp"], env=world.env, cwd=world.project
    )
    async with Client(server) as client, client.listen(tools_list_changed=True) as changes:
        assert client.protocol_version == "2026-07-28"
        assert [tool.name for tool in (await client.list_tools()).tools] == LOCAL
        assert "Saved" in await call(client, "remember", text="Use tabs")
        world.log_in(service)
        with anyio.fail_after(20):
            await changes.__anext__()
        assert not (await client.call_tool("add_memory", {"content": "x"})).is_error
        assert (await client.list_prompts()).prompts is not None


def test_an_unknown_tool_or_revision_is_named(world):
    meta = {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    replies = exchange(
        world,
        {"id": 1, "method": "tools/call", "params": {"name": "nope"}},
        {"id": 2, "method": "tools/list", "params": {"_meta": meta}},
    )
    assert {reply["id"]: reply["error"]["code"] for reply in replies} == {1: -32602, 2: -32022}


def test_with_no_known_project_nothing_is_saved_untagged(world, hosted, service):
    world.log_in(service)
    assert "containerTag" in world.call("add_memory", content="x", cwd=world.home)


async def test_a_rejected_key_is_not_tried_again_unasked(world, service, monkeypatch):
    world.log_in(service)
    service.answer = lambda *_: (401, {})
    monkeypatch.setenv("SUPERMEMORY_MCP_URL", service.url)
    monkeypatch.setenv("SUPERMEMORY_API_URL", service.url)
    monkeypatch.setattr(clock, "backoff", lambda failures: 0)
    proxy = Proxy(print)
    for _ in range(3):
        proxy.refresh(policy.overall())
    proxy.session(policy.overall())._client.close()
    assert len(service.requests) == 1
