"""`pause` and `resume`."""

from __future__ import annotations

from argparse import Namespace

from cuecard.cli import output
from cuecard.config import policy
from cuecard.store import root
from cuecard.worker import intake, sweeping


def pause(args: Namespace) -> None:
    root.prepare()
    try:
        sweeping.sweep()  # Turns that no hook has reported yet would pass for paused ones.
    finally:
        policy.pause()
    output.say("Paused: nothing is recorded, recalled or uploaded until `cuecard resume`.")


def resume(args: Namespace) -> None:
    if not policy.overall().is_paused:
        output.say("Cuecard was not paused.")
        return
    intake.drain(now=True)  # Marks the turns of the pause, while it is known to be one.
    policy.resume()
    output.say("Resumed.")
