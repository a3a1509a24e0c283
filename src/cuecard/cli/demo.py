"""`demo`: two chats through the real hooks."""

from __future__ import annotations

import textwrap
from argparse import Namespace

from cuecard import hosts
from cuecard.base.errors import CuecardError
from cuecard.cli import output
from cuecard.doctor import trials
from cuecard.doctor.trials import Scratch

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
        _first_chat(trial)
        trial.cuecard("sync")
        output.say(label="\nChat 2, in Claude Code")
        start = _hook(trial, "claude", "SessionStart")
        _show("It starts with", start)
        for prompt in ("Continue where we left off.", "Make the footer logo a bit smaller."):
            output.say(f"  you:   {prompt}")
            _show("The agent is given", _hook(trial, "claude", "UserPromptSubmit", prompt=prompt))
        output.say(f"  agent runs: {_FAILING}")
        call = {"tool_name": "Bash", "tool_input": {"command": _FAILING}, "error": _ERROR}
        _show(
            "It fails, and the agent is given", _hook(trial, "claude", "PostToolUseFailure", **call)
        )
    if not start:
        raise CuecardError("the hooks recalled nothing: run `cuecard doctor`")
    output.say("\nThat ran in a scratch folder, with no account or model. Next: `install`.")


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
        _hook(trial, "cursor", event, **call)
        output.say(f"  agent runs: {command} ({'fails' if command == _FAILING else 'works'})")
    _hook(trial, "cursor", "afterAgentResponse", text=_ANSWER)
    _hook(trial, "cursor", "stop")
    output.say(f"  agent: {_ANSWER}")


def _show(lead: str, context: str) -> None:
    lines = [line for line in context.split("\n") if line.startswith("- ")]
    output.say(f"  {lead}:" if lines else f"  {lead} nothing.")
    for line in lines:
        output.say(textwrap.fill(line, 98, initial_indent="    ", subsequent_indent="      "))
