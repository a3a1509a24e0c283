"""`demo`: a few chats through the real hooks, and `learn` with a canned answer."""

from __future__ import annotations

import json
import textwrap
from argparse import Namespace

from cuecard import hosts
from cuecard.base.errors import CuecardError
from cuecard.cli import output
from cuecard.doctor import trials
from cuecard.doctor.trials import Scratch

_PAST_PROMPTS = (
    "Coupons are applied twice. Fix it, but write a failing test first.",
    "Add gift cards. And leave the comments that are there alone.",
    "No, start with a test that shows the tax bug. Then fix it.",
    "Where is the failing test? Also, you rewrote my comments again.",
)
# What a model might make of those: each rule, and its quotes by the number of their prompt.
_CANNED = {
    "For a bug, write a failing test first.": {
        1: "write a failing test first",
        3: "start with a test that shows the tax bug",
        4: "Where is the failing test?",
    },
    "Leave existing comments alone.": {
        2: "leave the comments that are there alone",
        4: "you rewrote my comments again",
    },
}
_RULE = "We always use pnpm in this repo, never npm."
_TASK = "The checkout tests time out when they run in parallel. Can you fix that?"
_ANSWER = (
    "They shared one cart. Each test now takes its own from freshCart. The refund tests remain."
)
_FAILING = "pnpm test --runInBand"
_ERROR = "error: unknown option '--runInBand'"
_WORKING = "pnpm test --no-file-parallelism"


def run(args: Namespace) -> None:
    with trials.scratch() as trial:
        _learning(trial)
    output.say(label="\nWith no model at all, a chat still hands on to the next.\n")
    with trials.scratch() as trial:
        _first_chat(trial)
        trial.cuecard("sync")
        output.say(label="\nChat 2, in Claude Code")
        start = _hook(trial, "claude", "SessionStart")
        _show("It starts with", start)
        prompt = "Continue where we left off."
        output.say(f"  you:   {prompt}")
        _hook(trial, "claude", "UserPromptSubmit", prompt=prompt)
        output.say(f"  agent runs: {_FAILING}")
        call = {"tool_name": "Bash", "tool_input": {"command": _FAILING}, "error": _ERROR}
        _show(
            "It fails, and the agent is given", _hook(trial, "claude", "PostToolUseFailure", **call)
        )
    if not start:
        raise CuecardError("the hooks recalled nothing: run `cuecard doctor`")
    output.say(
        "\nThat ran in a scratch folder, with no account or model. Next: `install`, then `learn`."
    )


def _learning(trial: Scratch) -> None:
    output.say(label="Four past chats")
    for number, prompt in enumerate(_PAST_PROMPTS, 1):
        output.say(f"  {number}. you: {prompt}")
        _hook(trial, "claude", "UserPromptSubmit", session_id=f"past{number}", prompt=prompt)
        _hook(trial, "claude", "Stop", session_id=f"past{number}", last_assistant_message="Done.")
    output.say(label="\n`cuecard learn` has a model read them.")
    output.say("Here the model's answer is canned. The checks, the counts and the screen are real.")
    reading = trial.replace(env=trial.env | {"CUECARD_LEARN": "1"})
    reading.cuecard("learn", "--ask-agent", "--yes")
    shown = reading.cuecard("learn", "--answer", "-", text=_canned_answer())
    output.say(shown.partition("\n")[2].rstrip())
    output.say()
    lines = _hook(trial, "claude", "SessionStart").split("\n")
    rules = [line for line in lines if any(text in line for text in _CANNED)]
    _show("The next chat starts with", "\n".join(rules))


def _canned_answer() -> str:
    remarks = []
    for text, quotes in _CANNED.items():
        said = [{"message": number, "quote": quote} for number, quote in quotes.items()]
        remarks.append({"said": said, "is": "new", "text": text, "risky": False})
    return json.dumps({"remarks": remarks})


def _hook(trial: Scratch, host: str, event: str, **fields: object) -> str:
    payload = trial.payload(hosts.load(host), event, **fields)
    return trials.context_in(trial.cuecard("hook", "--host", host, text=payload))


def _first_chat(trial: Scratch) -> None:
    output.say(label="Chat 1, in Cursor")
    _hook(trial, "cursor", "sessionStart")
    _hook(trial, "cursor", "beforeSubmitPrompt", prompt=f"{_TASK}\n{_RULE}")
    output.say(f"  you:   {_TASK}\n         {_RULE}")
    for event, command in (("postToolUseFailure", _FAILING), ("postToolUse", _WORKING)):
        call = {"tool_name": "Shell", "tool_input": {"command": command}, "error_message": _ERROR}
        result = json.dumps({"output": "", "exitCode": int(command == _FAILING)})
        _hook(trial, "cursor", event, tool_output=result, **call)
        output.say(f"  agent runs: {command} ({'fails' if command == _FAILING else 'works'})")
    _hook(trial, "cursor", "afterAgentResponse", text=_ANSWER)
    _hook(trial, "cursor", "stop")
    output.say(f"  agent: {_ANSWER}")


def _show(lead: str, context: str) -> None:
    lines = [line for line in context.split("\n") if line.startswith("- ")]
    output.say(f"  {lead}:" if lines else f"  {lead} nothing.")
    for line in lines:
        output.say(textwrap.fill(line, 98, initial_indent="    ", subsequent_indent="      "))
