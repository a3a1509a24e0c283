"""The rows of Codex before 0.148, and of its "legacy" history mode, which have no items."""

from __future__ import annotations

import re

from cuecard.base import jsontext
from cuecard.base.jsontext import Json, as_dict, as_str, first_str, strings
from cuecard.hosts import tool_calls
from cuecard.hosts.turn_building import Call, Row
from cuecard.model.runs import ToolRun

MARKS = (b'"user_message"', b'"agent_message"', b'"function_call', b'"custom_tool_call')
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)


def read(payload: Json) -> Row:
    kind = payload.get("type")
    if kind == "user_message":
        return Row(prompt=first_str(payload, "message"))
    if kind == "agent_message":
        return Row(reply=first_str(payload, "message"))
    if kind == "function_call" or (kind == "custom_tool_call" and payload.get("name") != "exec"):
        return Row(calls=[_call(payload)])
    if kind in ("function_call_output", "custom_tool_call_output"):
        call = first_str(payload, "call_id")
        output = first_str(payload, "output")
        return Row(results=[_result(call, output)], outputs={call: output})
    return Row()


def _call(payload: Json) -> Call:
    arguments = jsontext.object_in(first_str(payload, "arguments"))
    # As a list it is a shell, its flags, and the command.
    listed = strings(arguments.get("command"))[-1:]
    arguments["command"] = as_str(
        *listed, first_str(arguments, "command", "cmd"), first_str(payload, "input")
    )
    return Call(
        id=first_str(payload, "call_id"), tool=first_str(payload, "name"), arguments=arguments
    )


def _result(call: str, output: str) -> ToolRun:
    run = ToolRun(id=call)
    head, _, printed = output.partition("Output:\n")
    if found := _EXIT_CODE.search(head[:300]):
        tool_calls.finish(run, found[1], printed)
    elif output.startswith('{"output"'):
        wrapped = jsontext.object_in(output)
        code = as_dict(wrapped.get("metadata")).get("exit_code")
        tool_calls.finish(run, code, first_str(wrapped, "output"))
    return run
