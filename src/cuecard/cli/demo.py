"""`demo`: two chats through the real hooks."""

from __future__ import annotations

from argparse import Namespace

from cuecard import hosts
from cuecard.base.errors import CuecardError
from cuecard.cli import output
from cuecard.doctor import trials

_FIRST_CHAT = (
    ("We always use pnpm in this repo, never npm.", "Understood: pnpm only."),
    (
        "The checkout tests time out when they run in parallel. Can you fix that?",
        "They shared one cart. Each test now takes its own from the freshCart fixture.",
    ),
)
_SECOND_CHAT = (
    "Why do the checkout tests time out in parallel on CI?",
    "Make the footer logo a bit smaller.",
)


def run(args: Namespace) -> None:
    with trials.scratch() as trial:

        def hook(host: str, event: str, **fields: object) -> str:
            payload = trial.payload(hosts.load(host), event, **fields)
            return trials.context_in(trial.cuecard("hook", "--host", host, text=payload))

        output.say(label="Chat 1, in Claude Code")
        hook("claude", "SessionStart")
        for prompt, reply in _FIRST_CHAT:
            hook("claude", "UserPromptSubmit", prompt=prompt)
            hook("claude", "Stop", last_assistant_message=reply)
            output.say(f"  you:   {prompt}\n  agent: {reply}")
        trial.cuecard("sync")
        output.say(label="\nRemembered")
        output.say("  " + trial.cuecard("list").strip())
        output.say(label="\nChat 2, in Cursor")
        start = hook("cursor", "sessionStart")
        _show("It starts with", start)
        for prompt in _SECOND_CHAT:
            output.say(f"  you:   {prompt}")
            _show("The agent is given", hook("cursor", "beforeSubmitPrompt", prompt=prompt))
    if not start:
        raise CuecardError("the hooks recalled nothing: run `cuecard doctor`")
    output.say("\nThat ran in a scratch folder, with no account or model. Next: `install`.")


def _show(lead: str, context: str) -> None:
    lines = [line for line in context.split("\n") if line.startswith("- ")]
    output.say(f"  {lead}:" if lines else f"  {lead} nothing.")
    for line in lines:
        output.say(f"    {line}")
