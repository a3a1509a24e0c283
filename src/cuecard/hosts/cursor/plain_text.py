"""Cursor's older plain-text transcripts, converted to its JSON rows."""

from __future__ import annotations

import re

from cuecard.base.jsontext import Json

_SPEAKER = re.compile(r"^(user|assistant):[ \t]*$", re.MULTILINE)


def to_rows(text: str) -> list[Json]:
    found: list[Json] = []
    parts = _SPEAKER.split(text)
    for role, body in zip(parts[1::2], parts[2::2]):
        if found and _is_open_prompt(found[-1]):
            found[-1]["content"] += f"{role}:{body}"  # The user typed that line.
        elif role == "user":
            found.append({"role": role, "content": body})
        else:
            found.append({"role": role, "content": _blocks(body)})
    return found


def _is_open_prompt(row: Json) -> bool:
    text = row["content"]
    return row["role"] == "user" and "<user_query>" in text and "</user_query>" not in text


def _blocks(body: str) -> list[Json]:
    body = re.sub(r"(?s)<think>.*?(?:</think>|\Z)", "", body)
    said, *tools = re.split(r"(?m)^\[Tool (?=call\]|result\])", body)
    blocks: list[Json] = [{"type": "text", "text": re.sub(r"(?m)^\[Thinking\].*", "", said)}]
    for tool in tools:
        if tool.startswith("call]"):
            arguments = dict(reversed(re.findall(r"(?m)^  (\w+): (.*)", tool)))
            name = tool[len("call]") :].partition("\n")[0].strip()
            blocks.append({"type": "tool_use", "name": name, "input": arguments})
    return blocks
