"""What most hosts' command lines have in common as models."""

from __future__ import annotations

import glob
import os

from cuecard.base import jsontext
from cuecard.base.errors import CuecardError
from cuecard.base.jsontext import Json
from cuecard.hosts.host import Host, ModelCall


class OutOfReach(CuecardError):
    """The provider that a chat went to cannot be had from here. Nothing was sent."""


def model_flag(name: str) -> list[str]:
    return ["--model", name] if name else []


def json_answer(output: str) -> Json:
    """Read one JSON object, which may follow lines of chatter."""
    last_line = output.strip().rpartition("\n")[2]
    reply = jsontext.object_in(output) or jsontext.object_in(last_line)
    return {**reply, "text": jsontext.first_str(reply, "result", "text", "response")}


def named_after_folder(host: Host, call: ModelCall) -> list[str]:
    name = "*" + os.path.basename(call.folder).replace("_", "*")
    return glob.glob(os.path.join(glob.escape(host.folder()), "*", name))
