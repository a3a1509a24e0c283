"""Using a host's own command line as a model: no tools, no hooks, and a time limit."""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import signal
import subprocess
import sys
import tempfile

from cuecard.core import files, jsontext, process
from cuecard.core.errors import CuecardError, explain
from cuecard.core.jsontext import as_dict, as_str
from cuecard.core.limits import MB
from cuecard.core.redact import clean
from cuecard.core.settings import Settings
from cuecard.core.text import one_line
from cuecard.hosts import cursor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cuecard.hosts.base import Host

# Hooks inherit these from the chat that started the worker; our call is no part of that chat.
_CHAT_VARIABLES = (
    "SUPERMEMORY_API_KEY", "CUECARD_MODEL_KEY", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "CURSOR_TRANSCRIPT_PATH", "GROK_SESSION_ID",
    "GROK_WORKSPACE_ROOT",
)  # fmt: skip
# The system prompt is a command-line argument, so the real one travels with the text.
_SYSTEM = (
    "You have no tools. Follow the instructions at the top of the message, and answer with JSON "
    "only."
)


def ask(host: Host, settings: Settings, text: str) -> tuple[str, int]:
    """Return the answer and the tokens used."""
    folder = os.path.realpath(tempfile.mkdtemp(prefix=process.SCRATCH_PREFIX))
    try:
        program = host.model_program()
        model = _cursor_model(program, folder, settings) if host.NAME == cursor.NAME else ""
        files.write(os.path.join(folder, "prompt.txt"), text, durable=False)
        command = program + host.model_call(folder, _SYSTEM, model, settings["sandbox"])
        return _read(host, *_run(host, command, folder, text, settings["modelTimeoutMs"] / 1000))
    except OSError as error:
        raise CuecardError(f"cannot run {host.LABEL}: {explain(error)}") from error
    finally:
        # The host files a transcript under the folder's name, where `forget` would miss it.
        name = "*" + os.path.basename(folder).replace("_", "*")
        for path in [folder, *glob.glob(os.path.join(glob.escape(host.folder()), "*", name))]:
            shutil.rmtree(path, ignore_errors=True)


def _cursor_model(program: list[str], folder: str, settings: Settings) -> str:
    if settings["model"]:
        return str(settings["model"])
    listed = _run(
        cursor, [*program, "--list-models"], folder, "", min(30, settings["modelTimeoutMs"] / 1000)
    )[1]
    return (
        cursor.DEFAULT_MODEL
        if cursor.DEFAULT_MODEL in one_line(listed).replace(",", " ").split()
        else ""
    )


def _run(
    host: Host, command: list[str], folder: str, text: str, seconds: float
) -> tuple[int, str, str]:
    env = {name: value for name, value in os.environ.items() if name not in _CHAT_VARIABLES}
    env |= {**host.MODEL_ENV, process.CHILD_MARKER: "1"}
    # Files rather than pipes, which a child of the host could hold open.
    with contextlib.ExitStack() as stack:
        feed, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        feed.write(text.encode("utf-8", "replace"))
        feed.seek(0)
        child = subprocess.Popen(
            command, cwd=folder, env=env, stdin=feed, stdout=out,
            stderr=err, start_new_session=True, creationflags=process.NO_WINDOW | process.NEW_GROUP,
        )  # fmt: skip
        try:
            status = child.wait(seconds)
        except subprocess.TimeoutExpired:
            raise CuecardError(
                f"{os.path.basename(command[0])} gave no answer in {seconds:g} s"
            ) from None
        finally:
            _end_tree(child)
        out.seek(0)
        err.seek(0)
        return status, files.decode(out.read(4 * MB)), files.decode(err.read(MB))


def _end_tree(child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        command = [process.find_program("taskkill"), "/F", "/T", "/PID", str(child.pid)]
        subprocess.run(command, capture_output=True, check=False, creationflags=process.NO_WINDOW)
    else:
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _read(host: Host, status: int, out: str, err: str) -> tuple[str, int]:
    reply = jsontext.object_in(out) or jsontext.object_in(out.strip().rpartition("\n")[2])
    text = as_str(reply.get("result"), reply.get("text"))
    if status or reply.get("is_error") or not text:
        said = one_line(clean(text or err or out, 2000))[-200:]
        raise CuecardError(f"{host.LABEL} gave no answer (exit status {status}): {said}")
    used = as_dict(reply.get("usage")).items()
    counts = (
        n
        for key, n in used
        if isinstance(n, int) and "put" in key.lower() and "token" in key.lower()
    )
    return text, sum(counts)
