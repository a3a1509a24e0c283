"""What the agent is told about failed commands in real chats, against the labelled pitfalls."""

from collections import Counter

from bench.real import stage

MOST_REPEATS = 3  # Of one pitfall, so that no single one decides a figure.
WORKED_SAMPLE = 10


def told_after(chat, tool):
    call = {"tool_name": "Bash", "tool_input": {"command": str(tool["input"])}}
    if error := stage.error_of(tool):
        return chat.send("PostToolUseFailure", error=error, **call)
    return chat.send("PostToolUse", tool_response={"stdout": tool.get("output") or ""}, **call)


def play(project, watch=None):
    counts, met = Counter(), Counter()
    if project["pitfalls"] is None:
        return counts
    with stage.machine() as world:
        for session in project["sessions"]:
            chat, here = world.chat(), set()
            opening = chat.start()
            counts.update(chats=1, opening=len(opening.encode()))
            tools = [t for turn in session["turns"] for t in turn["tools"] if t["kind"] == "shell"]
            for tool in [t for t in tools if t["ok"] is not False][::WORKED_SAMPLE]:
                counts.update(worked=1, interrupted=bool(told_after(chat, tool)))
            for tool in (tool for tool in tools if tool["ok"] is False):
                told, topic = told_after(chat, tool), tool.get("pitfall")
                label = project["pitfalls"].get(topic)
                if watch and told:
                    watch(tool, told, opening)
                if not label:
                    counts.update(ordinary=1, alarms=bool(told))
                elif label["kind"] == "pitfall" and label["marks"] and topic not in here:
                    here.add(topic)
                    counts += mark(label["marks"], met[topic], opening, told)
            met.update(here)
            for turn in session["turns"]:
                stage.finish(chat, project, turn, is_last=turn is session["turns"][-1])
    return counts


def mark(signs, earlier_chats, opening, told):
    counts = Counter()
    if 0 < earlier_chats <= MOST_REPEATS:
        counts.update(repeats=1, helped=any(sign in opening + told for sign in signs))
    if 1 < earlier_chats <= MOST_REPEATS + 1:
        counts.update(later=1, forewarned=any(sign in opening for sign in signs))
    return counts


def main(folder):
    found = stage.total(play, folder)
    print("\nPitfalls on real chats")
    wholes = {
        "helped": "repeats",
        "forewarned": "later",
        "alarms": "ordinary",
        "interrupted": "worked",
    }
    for part, whole in wholes.items():
        print(f"  {part:14}{stage.share(found, part, whole)}")
    print(f"  opening bytes {found['opening'] / found['chats']:.0f}")
