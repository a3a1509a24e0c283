"""A turn that the user took back is never given, and a search says that it was rewound."""

import json

import pytest
from support.world import write

SESSION = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000"
KEPT = ("Tidy the footer", "The footer now uses footer_grid throughout.")
UNDONE = ("Pick a store for comments", "Comments move to narwhal_store from now on.")
NEXT = ("Fix the spacing instead", "The spacing comes from gap_scale now.")


def claude(folder):
    def turn(number, parent, said):
        asked = {"type": "user", "uuid": f"u{number}", "parentUuid": parent}
        answer = {"type": "assistant", "uuid": f"a{number}", "parentUuid": f"u{number}"}
        facts = {"sessionId": SESSION, "cwd": folder}
        return [
            {**asked, **facts, "message": {"content": said[0]}},
            {**answer, **facts, "message": {"content": said[1]}},
            {"type": "system", "uuid": f"s{number}", "parentUuid": f"a{number}"},
        ]

    before = turn(0, None, KEPT) + turn(1, "s0", UNDONE)
    return f".claude/projects/shop/{SESSION}.jsonl", before, before + turn(2, "a0", NEXT)


def codex(folder):
    def event(**payload):
        return {"type": "event_msg", "payload": payload}

    def turn(said):
        return [
            event(type="item_completed", item={"type": kind, "content": text})
            for kind, text in zip(("UserMessage", "AgentMessage"), said)
        ]

    header = {"type": "session_meta", "payload": {"id": SESSION, "cwd": folder}}
    before = [header, *turn(KEPT), *turn(UNDONE)]
    after = [*before, event(type="thread_rolled_back", num_turns=1), *turn(NEXT)]
    return f".codex/sessions/rollout-{SESSION}.jsonl", before, after


def gemini(folder):
    def turn(number, said):
        return [
            {"id": f"{kind}{number}", "type": kind, "content": text}
            for kind, text in zip(("user", "gemini"), said)
        ]

    before = [{"sessionId": SESSION, "projectHash": "0"}, *turn(0, KEPT), *turn(1, UNDONE)]
    after = [*before, {"$rewindTo": "user1"}, *turn(2, NEXT)]
    return f".gemini/tmp/shop/chats/session-1-{SESSION[:8]}.jsonl", before, after


def grok(folder):
    def update(kind, **fields):
        return {"params": {"sessionId": SESSION, "update": {"sessionUpdate": kind, **fields}}}

    def turn(number, said):
        asked, answer = ({"type": "text", "text": text} for text in said)
        return [
            update("user_message_chunk", content=asked, _meta={"promptIndex": number}),
            update("agent_message_chunk", content=answer),
        ]

    before = turn(0, KEPT) + turn(1, UNDONE)
    after = [*before, update("rewind_marker", target_prompt_index=1), *turn(1, NEXT)]
    return f".grok/sessions/shop/{SESSION}/updates.jsonl", before, after


def copilot(folder):
    def turn(said):
        kinds = ("user.message", "assistant.message")
        return [{"type": kind, "data": {"content": text}} for kind, text in zip(kinds, said)]

    header = {"type": "session.start", "data": {"sessionId": SESSION, "context": {"cwd": folder}}}
    kept = [header, *turn(KEPT)]
    return f".copilot/session-state/{SESSION}/events.jsonl", kept + turn(UNDONE), kept + turn(NEXT)


@pytest.mark.parametrize("host", [claude, codex, gemini, grok, copilot])
def test_a_rewound_turn_is_not_given(world, host):
    name, before, after = host(str(world.project))
    # The last two are known by their transcripts' paths.
    chat = world.chat("claude" if host in (gemini, copilot) else host.__name__)
    chat.session = SESSION
    chat.transcript = world.home / name

    def end_turn(rows):
        write(chat.transcript, "".join(json.dumps(row) + "\n" for row in rows))
        chat.send("AfterAgent" if host is gemini else "Stop", timestamp="2026-01-05T10:00:00Z")
        world.run("sync")

    end_turn(before)
    assert UNDONE[1] in world.run("recall", "narwhal_store").stdout
    end_turn(after)
    assert world.run("recall", "narwhal_store").stdout == ""
    assert world.run("recall", "did we pick a store for comments?").stdout == ""
    assert KEPT[1] in world.run("recall", "footer_grid").stdout
    assert NEXT[1] in world.run("recall", "gap_scale").stdout
    assert world.json("search", "narwhal")[0]["remark"] == "rewound"
