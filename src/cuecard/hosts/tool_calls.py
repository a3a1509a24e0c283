"""Reading a tool call, and a message's content, in the shapes that hosts share."""

from __future__ import annotations

from cuecard.base.jsontext import Json, as_str, dicts, first_str
from cuecard.model.runs import ToolRun

PATH_KEYS = ("file_path", "filePath", "path", "target_file", "notebook_path")
EDIT_WORDS = ("write", "edit", "replace", "delete", "patch", "create")
_PATCH_MARKS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def run_of(call_id: object, name: str, arguments: Json) -> ToolRun:
    """Describe a call whose outcome is not known yet."""
    run = ToolRun(id=as_str(call_id))
    name = name.lower()
    command = as_str(arguments.get("command"))
    path = "" if command else first_str(arguments, *PATH_KEYS)
    if "patch" in name and (patch := command or first_str(arguments, "patchText", "input")):
        run.kind = "edit"
        run.paths = _patched_paths(patch)
    elif command:
        run.kind = "shell"
        run.command = command
    elif path and any(word in name for word in EDIT_WORDS):
        run.kind = "edit"
        run.paths = [path]
    elif path and ("read" in name or name == "view"):
        run.kind = "read"
        run.paths = [path]
    return run


def _patched_paths(patch: str) -> list[str]:
    lines = [line for line in patch.split("\n") if line.startswith(_PATCH_MARKS)]
    return [line.partition(": ")[2].strip() for line in lines]


def fail(run: ToolRun, error: str) -> None:
    run.outcome = "failed"
    run.error = error


def finish(run: ToolRun, exit_code: object, output: str) -> None:
    """Set a command's outcome by its exit code, if that is one."""
    code = str(exit_code)
    if len(code) > 11 or not code.removeprefix("-").isdecimal():
        return
    run.exit_code = int(code)
    if run.exit_code:
        fail(run, output)
    else:
        run.outcome = "ok"


def text_of(content: object) -> str:
    """Join the text of a message, be it a string or a list of blocks."""
    if isinstance(content, str):
        return content
    texts = []
    for part in dicts(content) or dicts([content]):
        if part.get("type") in ("text", "Text") and isinstance(part.get("text"), str):
            texts.append(part["text"])
    return "\n".join(texts)
