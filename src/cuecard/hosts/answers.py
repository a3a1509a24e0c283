"""What the user typed into a tool's result: why they refused a call, or an answer to a question."""

from __future__ import annotations

import re

from cuecard.base import jsontext
from cuecard.base.jsontext import Json, as_dict, dicts, first_str, strings

_ASKING_TOOLS = (
    "askuserquestion", "ask_user_question", "ask_user", "question", "request_user_input",
)  # fmt: skip
_REFUSAL = re.compile(
    r"(?:The user doesn't want to (?:proceed|take)|The user rejected|User rejected).{0,400}?"
    r"(?:the user said:|reason for the rejection:|following feedback:|User feedback:)(.+)",
    re.DOTALL,
)
_PAIRS_START = "User has answered your question"
_PAIR = re.compile(r'"="(.*?)"(?=, "|\. You can now|\.?\s*$)', re.DOTALL)
_SINGLE_START = "User responded:"
_LONGEST = 20_000


def is_asking(tool: str) -> bool:
    return tool.lower() in _ASKING_TOOLS


def choices(arguments: Json) -> list[str]:
    """List the answers that the agent wrote, and the user only picks."""
    found = strings(arguments.get("choices"))
    for question in dicts(arguments.get("questions")):
        found += [first_str(option, "label") for option in dicts(question.get("options"))]
    return found


def in_refusal(error: str) -> str:
    found = _REFUSAL.match(error[:_LONGEST])
    return found[1].strip() if found else ""


def in_reply(output: str) -> list[str]:
    """Read the result of a tool that asks the user, in any host's form."""
    text = output[:_LONGEST].strip()
    if text.startswith(_PAIRS_START):
        return _PAIR.findall(text)
    if text.startswith(_SINGLE_START):
        return [text.removeprefix(_SINGLE_START).strip()]
    found = []
    if text.startswith('{"answers"'):
        for answer in as_dict(jsontext.object_in(text).get("answers")).values():
            found += strings([answer]) + strings(as_dict(answer).get("answers"))
    return found
